#!/bin/sh
echo hello
touch /srv/greeting/seen
curl -fsS https://nas.example.com/
curl -fsS https://other.example.net/
