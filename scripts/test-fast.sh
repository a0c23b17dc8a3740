#!/bin/sh
# Runs the tests that need no browser, database or Node.js. A new package is in, unless a rule below leaves it out.
set -eu
cd "$(dirname "$0")/.."

# Packages whose tests start PostgreSQL or S3, or drive a browser throughout.
slow_packages='/internal/(testpg|tests3)( |$)|^[^ ]*/yoink/(browser|load|crawl|cmd/[^ ]*|internal/e2e) '
# Tests in the other packages that need such a program say so in their names.
slow_tests='^TestLong|InChromium|InPostgreSQL|DuckDB|Parquet'

packages=$(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}} {{join .TestImports " "}} {{join .XTestImports " "}}{{end}}' ./... | grep -Ev "$slow_packages" | cut -d ' ' -f 1)
status=0
go test -vet=off -skip "$slow_tests" $packages || status=1
go test -vet=off -skip "$slow_tests" -run '^TestReleased' ./cmd/... || status=1
exit $status
