- id: toolpact-check
  name: toolpact check
  description: Lints and evaluates all that toolpact.yaml lists.
  entry: toolpact check
  language: golang
  files: '(?i)\.(ya?ml|jsonl?|ndjson)$'
  pass_filenames: false
