BINARY := bin/yoink-browser
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

# Where scripts/setup.sh puts what the system has no fitting version of.
export PATH := $(CURDIR)/.cache/bin:$(CURDIR)/.cache/node/bin:$(PATH)
# Tests, linters and the command share one build cache only if they are built the same way.
export CGO_ENABLED := 0

.PHONY: build demo demo-crawl test test-fast test-long lint bench dist

build:
	go build -o $(BINARY) ./cmd/yoink-browser

demo: build
	@scripts/setup.sh browser
	$(BINARY) extract --xpath '//a' --explain --format table testdata/demo

demo-crawl: build
	@scripts/setup.sh browser
	@mkdir -p out
	$(BINARY) crawl testdata/demo --base-url https://books.example --explain -o out/pages.jsonl
	$(BINARY) stats out/pages.jsonl --html out/report.html
	@echo "The report is in out/report.html"

# Several packages keep a browser busy, so more than two at once would starve each other. Most tests in a package only wait.
test:
	@scripts/setup.sh browser node curl wget xvfb postgres pgbouncer minio promtool
	go test -p 2 -parallel 4 -timeout 10m -skip '^TestLong' ./...

test-long:
	@scripts/setup.sh browser node postgres pgbouncer cc
	@scripts/test-long.sh

test-fast:
	@scripts/test-fast.sh

lint:
	@scripts/setup.sh node golangci-lint
	@scripts/lint.sh

bench:
	@scripts/setup.sh browser node20
	go run ./bench

dist:
	@scripts/dist.sh '$(VERSION)'
