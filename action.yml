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
  diff-base:
    description: A git revision. Adds what each skill can do that it couldn't then to the job's summary.
    default: ""
  audit:
    description: Set to true to add what each skill can do to the job's summary.
    default: "false"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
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

    - name: Write the job's summary
      if: inputs.diff-base != '' || inputs.audit == 'true'
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        DIFF_BASE: ${{ inputs.diff-base }}
        AUDIT: ${{ inputs.audit }}
      run: |
        paths=()
        while read -r path; do
          # To `diff`, a skill is its folder.
          [ "${path##*/}" != SKILL.md ] || path=$(dirname -- "$path")
          [ -z "$path" ] || paths+=("$path")
        done <<< "$PATHS"
        [ "${#paths[@]}" -gt 0 ] || paths=(.)
        status=0
        whole=$RUNNER_TEMP/skilllint-summary.md
        : > "$whole"
        if [[ $DIFF_BASE =~ ^0{40,}$ ]]; then
          echo "::notice title=skilllint::This push made the branch, so there is nothing to compare with."
        elif [ -n "$DIFF_BASE" ]; then
          # As a commit's id, it can't be taken for a folder of the same name.
          if base=$(git rev-parse --verify --quiet --end-of-options "$DIFF_BASE^{commit}"); then
            for path in "${paths[@]}"; do
              skillpack diff --summary --format markdown -- "$base" "$path" >> "$whole" || status=$?
            done
          else
            echo "::error title=skilllint::The checkout lacks the revision in diff-base. Fetch it, as with fetch-depth: 0."
            status=2
          fi
        fi
        [ "$AUDIT" != true ] || skilllint audit --format markdown -- "${paths[@]}" >> "$whole" || status=$?
        # Each report keeps under GitHub's 1 MiB, but together they may not, and it would then show none of them.
        if [ "$(wc -c < "$whole")" -gt 1040000 ]; then
          printf '**This summary is cut short, because it is too long for GitHub.**\n\n'
          head -c 1040000 "$whole" | LC_ALL=C sed '$d'
        else
          cat "$whole"
        fi >> "$GITHUB_STEP_SUMMARY"
        exit "$status"

    - name: Check the skills
      if: ${{ !cancelled() }}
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
        status=0
        skilllint check --format github "${words[@]}" || status=$?
        if [ -n "$SARIF_FILE" ]; then
          # This run takes its results from the cache. Findings give it the status 1, as a failed redirection would.
          write_sarif() { skilllint check --format sarif "${words[@]}" || [ $? -eq 1 ]; }
          if ! { mkdir -p -- "$(dirname -- "$SARIF_FILE")" && write_sarif > "$SARIF_FILE"; }; then
            echo "::error title=skilllint::The SARIF file could not be written in full."
            exit 2
          fi
        fi
        exit "$status"
