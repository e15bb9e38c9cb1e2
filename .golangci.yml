version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - unconvert
    - usetesting
  settings:
    gocritic:
      disabled-checks:
        - captLocal # L is what every Lua host calls its state
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
