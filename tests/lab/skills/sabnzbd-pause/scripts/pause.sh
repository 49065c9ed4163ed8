#!/usr/bin/env bash
set -euo pipefail
minutes=${1:-30}
[[ $minutes =~ ^[0-9]{1,3}$ ]] || { echo "usage: pause.sh MINUTES" >&2; exit 2; }

curl -fsS -G "$SAB_URL/api" -d mode=config -d name=set_pause -d "value=$minutes" -d "apikey=$SAB_API_KEY"
