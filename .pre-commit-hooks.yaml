- id: superpattern
  name: superpattern
  description: List the places that this branch's repeated change has missed.
  entry: superpattern check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
