- id: gitgraph
  name: gitgraph
  description: Add the code graph of what this commit changes to the commit.
  entry: gitgraph hook
  language: python
  # The framework hides deleted files and splits long lists, so the hook asks git instead.
  always_run: true
  pass_filenames: false
  require_serial: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
- id: gitgraph-check
  name: gitgraph (check only)
  description: Fail if the staged snapshot does not cover the staged sources. Changes nothing.
  entry: gitgraph status --check --staged
  language: python
  always_run: true
  pass_filenames: false
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
