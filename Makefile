BINARY := bin/yoink-browser
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)

# Where scripts/setup.sh puts what the system has no fitting version of.
export PATH := $(CURDIR)/.cache/bin:$(CURDIR)/.cache/node/bin:$(PATH)

.PHONY: build demo demo-crawl test test-fast lint bench dist

build:
	CGO_ENABLED=0 go build -o $(BINARY) ./cmd/yoink-browser

demo: build
	@scripts/setup.sh browser
	$(BINARY) extract --xpath '//a' --explain --format table testdata/demo

demo-crawl: build
	@scripts/setup.sh browser
	@mkdir -p out
	$(BINARY) crawl testdata/demo --base-url https://books.example --explain -o out/pages.jsonl
	$(BINARY) stats out/pages.jsonl --html out/report.html
	@echo "The report is in out/report.html"

# Several packages keep a browser busy, so more than two at once would starve each other.
test:
	@scripts/setup.sh browser node curl xvfb postgres pgbouncer minio promtool cc
	CGO_ENABLED=1 go test -race -p 2 -timeout 14m ./...
	@CGO_ENABLED=1 scripts/test-full-chrome.sh -race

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
