name: skilllint
description: Check that an AI assistant's skills keep the promises in their headers.
branding:
  icon: check-circle
  color: green

inputs:
  paths:
    description: What to check, one path on each line.
    default: "."
  targets:
    description: Hosts to check for, separated by commas. By default, the configuration's or each skill's own.
    default: ""
  fail-on:
    description: The lowest severity that fails the job (error, warning, note or never).
    default: error
  baseline:
    description: A baseline file, so that only new findings are reported.
    default: ""
  sarif-file:
    description: Also write the findings to this file as SARIF, for code scanning.
    default: ""
  args:
    description: More options for `skilllint check`, separated by spaces.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false

    # Inputs reach the scripts as variables, never as their text. With -I, Python imports nothing from the checkout.
    - name: Install skilllint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/skilllint"
        bin=$RUNNER_TEMP/skilllint/bin
        [ -d "$bin" ] || bin=$RUNNER_TEMP/skilllint/Scripts
        "$bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "$bin" >> "$GITHUB_PATH"

    - name: Check the skills
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        TARGETS: ${{ inputs.targets }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        ARGS: ${{ inputs.args }}
      run: |
        read -ra words <<< "${ARGS//$'\n'/ }"
        words+=(--fail-on "$FAIL_ON")
        [ -z "$TARGETS" ] || words+=(--target "$TARGETS")
        [ -z "$BASELINE" ] || words+=(--baseline "$BASELINE")
        words+=(--)
        while read -r path; do
          [ -z "$path" ] || words+=("$path")
        done <<< "$PATHS"
        # The second run, which takes its results from the cache, decides whether the job fails.
        [ -z "$SARIF_FILE" ] || skilllint check --format sarif "${words[@]}" > "$SARIF_FILE" || true
        skilllint check --format github "${words[@]}"
