#!/bin/sh
# Runs every check, even after one has failed. `make lint` installs what it needs.
set -u
cd "$(dirname "$0")/.." || exit
status=0

check() {
	echo "== $*"
	"$@" || status=1
}

formatted() {
	! go list -f '{{.Dir}}' ./... | while read -r dir; do gofmt -l "$dir"/*.go; done | grep .
}

types_in() {
	if [ ! "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ]; then
		(cd "$1" && npm ci --silent) || return
	fi
	(cd "$1" && npm run --silent check)
}

check formatted
for system in linux darwin windows; do
	check env GOOS=$system go vet ./...
done
check golangci-lint run
for folder in tools testdata/apps testdata/clients bench/peers; do
	check types_in $folder
done
exit $status
