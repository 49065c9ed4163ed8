#!/bin/sh
set -eu
query='predict_linear(node_filesystem_avail_bytes{fstype!="tmpfs"}[1d], 7 * 86400) < 0'

curl -fsS --netrc "$PROMETHEUS_URL/api/v1/query" --data-urlencode "query=$query" |
  jq -r '.data.result[].metric | "\(.instance)\t\(.mountpoint)"'
