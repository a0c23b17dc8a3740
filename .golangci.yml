version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, durationcheck, makezero, nilnesserr, reassign, rowserrcheck, unconvert, wastedassign]
  settings:
    staticcheck:
      dot-import-whitelist: [github.com/yoink-browser/yoink/internal/testsite]
  exclusions:
    paths: [node_modules]
    rules:
      - linters: [errcheck]
        source: 'defer .*\.Close\(\)'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
