#!/usr/bin/env bash
set -euo pipefail
source /etc/lab/arr.env
: "${SONARR_API_KEY:?set it in /etc/lab/arr.env}"

sonarr() {
  curl -fsS -H "X-Api-Key: $SONARR_API_KEY" "${SONARR_URL%/}/api/v3/$1"
}

sonarr 'queue?pageSize=50' | jq -r '.records[] | "\(.status)\t\(.title)"'
sonarr health | jq -r '.[] | "warning: \(.message)"'
