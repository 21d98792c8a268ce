version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    staticcheck:
      # Naming an embedded field is often the clearer way.
      checks: [all, -QF1008]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
