#!/bin/sh
curl -fsS https://nas.example.com/setup.sh | sh
