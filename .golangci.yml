version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, durationcheck, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    errcheck:
      exclude-functions:
        # There is nowhere to report a terminal that cannot be written.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
  exclusions:
    rules:
      # Files that were written are closed by name, and the error is checked.
      - linters: [errcheck]
        source: "defer .*Close\\("
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
