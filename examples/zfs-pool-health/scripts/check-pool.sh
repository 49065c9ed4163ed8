#!/usr/bin/env bash
set -euo pipefail

pool=$(jq -r '.pool // ""' <<<"$LUCIA_SKILL_ARGS")
if [[ ! $pool =~ ^[A-Za-z][A-Za-z0-9_.-]*$ ]]; then
  echo "pool must be the name of a ZFS pool" >&2
  exit 2
fi

zpool list -o name,health,size,free,capacity "$pool"
zpool status "$pool"
