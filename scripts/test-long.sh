#!/bin/sh
# Runs what `make test` leaves out for its time: the tests named TestLong…, full Chrome and the race detector.
set -eu
cd "$(dirname "$0")/.."

go test -p 1 -timeout 14m -run '^TestLong' ./bench/chaos ./internal/e2e
scripts/test-full-chrome.sh -parallel 4
# The tests of crawl drive every goroutine of the engine. The others are of packages that share state between their own.
CGO_ENABLED=1 go test -race -p 2 -parallel 4 -timeout 14m \
	./crawl ./linkcheck ./internal/engine/... ./internal/web/... ./internal/app/service/...
