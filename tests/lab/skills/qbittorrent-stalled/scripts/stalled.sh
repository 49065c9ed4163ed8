#!/usr/bin/env bash
set -euo pipefail
api=http://qbit.home.arpa:8080/api/v2
jar=$(mktemp)
trap 'rm -f "$jar"' EXIT

curl -fsS -c "$jar" --data-urlencode "username=$QBIT_USER" --data-urlencode "password=$QBIT_PASSWORD" \
  "$api/auth/login" >/dev/null
curl -fsS -b "$jar" "$api/torrents/info?filter=stalled" | jq -r '.[] | "\(.progress * 100 | floor)%\t\(.name)"'
curl -fsS -b "$jar" -X POST "$api/auth/logout"
