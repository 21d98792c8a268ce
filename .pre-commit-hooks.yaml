- id: toolpact-check
  name: toolpact check
  description: Lints and evaluates all that toolpact.yaml lists.
  entry: toolpact check
  language: golang
  # pre-commit lists no deleted file, so a filter would skip a commit that only deletes.
  always_run: true
  pass_filenames: false
