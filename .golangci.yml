version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - exhaustive
    - gochecksumtype
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    gochecksumtype:
      default-signifies-exhaustive: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
