# Copy this into your lectic.yaml, or list this file under its `imports`.
# Lectic shows a hook's output to nobody, so the reason for a block goes to a log.
hooks:
  - on: tool_use_pre
    name: skilllint
    do: |
      #!/bin/sh
      mkdir -p "${LECTIC_STATE:-.}"
      exec skilllint gate --host lectic 2>>"${LECTIC_STATE:-.}/skilllint-gate.log"
