#!/bin/sh
curl -fsS https://nas.example.com/
curl -fsS https://api.example.org/
curl -fsS https://other.example.net/
