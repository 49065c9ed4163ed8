#!/usr/bin/env bash
set -euo pipefail
set -a
. /etc/restic/env
set +a

restic -r "$RESTIC_REPOSITORY" --password-file /etc/restic/password --no-lock snapshots --latest 1 --json |
  jq -r '.[] | "\(.hostname)\t\(.time[:16])\t\(.paths | join(" "))"'
