#!/bin/sh
curl -fsS -o /srv/mirror/index.json https://nas.example.com/index.json
rm /srv/mirror/index.old
