version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, durationcheck, makezero, nilnesserr, reassign, rowserrcheck, unconvert, wastedassign]
  settings:
    depguard:
      rules:
        app:
          files: ["**/internal/app/**", "!$test"]
          deny:
            - {pkg: github.com/yoink-browser/yoink/cmd, desc: imports point down}
            - {pkg: github.com/spf13/cobra, desc: imports point down}
        library:
          files: ["${base-path}/crawl/*.go", "${base-path}/linkcheck/*.go", "${base-path}/load/*.go", "${base-path}/browser/*.go", "!$test"]
          deny:
            - {pkg: github.com/yoink-browser/yoink/cmd, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/internal/app, desc: imports point down}
        engine:
          files: ["**/internal/engine/**", "!$test"]
          deny:
            - {pkg: github.com/yoink-browser/yoink/cmd, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/internal/app, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/crawl, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/load, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/browser, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/internal/feature, desc: the engine names no feature}
        feature:
          files: ["**/internal/feature/**", "!$test"]
          deny:
            - {pkg: github.com/yoink-browser/yoink/cmd, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/internal/app, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/crawl, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/load, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/browser, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/internal/feature, desc: no feature imports another}
        record:
          files: ["${base-path}/record/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/yoink-browser/yoink/internal/plainjson, github.com/yoink-browser/yoink/internal/web]
        links-and-web:
          files: ["${base-path}/extract/**", "${base-path}/filters/**", "${base-path}/selectors/**", "**/internal/web/**", "!$test"]
          deny:
            - {pkg: github.com/yoink-browser/yoink/cmd, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/internal/app, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/crawl, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/load, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/browser, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/internal/engine, desc: imports point down}
        web:
          files: ["**/internal/web/**", "!$test"]
          deny:
            - {pkg: github.com/yoink-browser/yoink/extract, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/filters, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/selectors, desc: imports point down}
        pure:
          files: ["**/internal/engine/schedule/**", "**/internal/engine/shortcut/**", "!$test"]
          deny:
            - {pkg: github.com/yoink-browser/yoink/internal/engine, desc: imports point down}
            - {pkg: net$, desc: this package does no I/O}
            - {pkg: net/http, desc: this package does no I/O}
            - {pkg: os, desc: this package does no I/O}
            - {pkg: database/sql, desc: this package does no I/O}
        below-pageload:
          files: ["**/internal/engine/chrome/**", "**/internal/engine/fetch/**", "**/internal/engine/store/**", "!$test"]
          deny:
            - {pkg: github.com/yoink-browser/yoink/internal/engine/pageload, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/internal/engine/pipeline, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/internal/engine/scope, desc: imports point down}
            - {pkg: github.com/yoink-browser/yoink/internal/engine/schedule, desc: imports point down}
        fetch-and-store:
          files: ["**/internal/engine/fetch/**", "**/internal/engine/store/**", "!$test"]
          deny:
            - {pkg: github.com/yoink-browser/yoink/internal/engine/chrome, desc: imports point down}
    staticcheck:
      dot-import-whitelist: [github.com/yoink-browser/yoink/internal/testsite]
  exclusions:
    paths: [node_modules]
    rules:
      - linters: [errcheck]
        source: 'defer .*\.Close\(\)'
      # A message may start with the name of an option.
      - linters: [staticcheck]
        text: ST1005
        source: '"Options\.'
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
