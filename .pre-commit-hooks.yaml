# Both always run: deleting a file can break a fleet, and pre-commit passes no deleted files.
- id: fleetgate-validate
  name: fleetgate validate
  description: Check the whole fleet before each commit.
  entry: fleetgate validate
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: fleetgate-plan
  name: fleetgate plan
  description: Plan and judge the commits that are being pushed.
  entry: fleetgate hook pre-push
  language: python
  pass_filenames: false
  always_run: true
  # A push that passes may still repave, and its author should see that.
  verbose: true
  stages: [pre-push, manual]
  minimum_pre_commit_version: 3.2.0
