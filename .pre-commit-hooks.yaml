# Both run the Firedamp that is installed beside your dbt, since they need that dbt and its adapter.
- id: firedamp-recheck
  name: the proof that dbt tests can fail is current
  entry: firedamp hunt --recheck --quiet
  language: system
  files: (\.(sql|ya?ml|csv|py)|firedamp-proof\.json)$
  pass_filenames: false
  stages: [pre-commit, pre-push]

- id: firedamp-gate
  name: a hunt backs any claim that data tests pass
  entry: firedamp gate --quiet
  args: [--file]
  language: system
  stages: [commit-msg]
