# A hook is not told of deleted files, so each runs on every commit, and `--pre-commit` asks git for them.
- id: skilllint
  name: skilllint
  description: Check the skills that a commit touches.
  entry: skilllint check --pre-commit
  language: python
  types: []
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: skilllint-fix
  name: skilllint --fix
  description: Apply the safe fixes to the skills that a commit touches, and report what is left.
  entry: skilllint check --pre-commit --fix
  language: python
  types: []
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillpack-check
  name: skillpack build --dry-run
  description: Make sure that the skills that a commit touches can be built.
  entry: skillpack build --dry-run --pre-commit
  language: python
  types: []
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: skillpack-lock
  name: skillpack lock --check
  description: Fail if a skill no longer matches its approved fingerprint in skillpack.lock.
  entry: skillpack lock --check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
