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
      # An embedded backstage.Door is used through a generic interface, which this linter can't follow.
      - linters: [unused]
        text: '(type|field) [a-z]+Door is unused'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
