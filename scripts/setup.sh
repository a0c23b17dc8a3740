#!/bin/sh
# Installs those of the named needs that are missing, and says so first.
# usage: scripts/setup.sh [browser] [node] [node20] [curl] [wget] [xvfb] [postgres] [pgbouncer] [minio] [promtool] [cc] [golangci-lint]
set -eu
cd "$(dirname "$0")/.."
PATH=$PWD/.cache/bin:$PWD/.cache/node/bin:$PATH

linter_version=2.15.0
minio_version=v0.0.0-20260212201848-7aac2a2c5b7c
apt_updated=

has() { command -v "$1" >/dev/null 2>&1; }

fail() {
	echo "error: $*" >&2
	exit 1
}

as_root() {
	if [ "$(id -u)" = 0 ]; then
		"$@"
	else
		has sudo || fail "this needs root, and there is no sudo: $*"
		sudo "$@"
	fi
}

update_apt() {
	[ -n "$apt_updated" ] || as_root apt-get update -qq
	apt_updated=yes
}

# install_packages NAME APT_PACKAGES BREW_ARGUMENTS
install_packages() {
	if has apt-get; then
		echo "$1 is missing, so it is being installed: apt-get install $2" >&2
		update_apt
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $2 >/dev/null
	elif has brew && [ -n "$3" ]; then
		echo "$1 is missing, so it is being installed: brew install $3" >&2
		brew install $3
	else
		fail "$1 is missing: install it, and run this again"
	fi
}

need_browser() {
	for program in chromium chromium-browser google-chrome google-chrome-stable microsoft-edge \
		"/Applications/Chromium.app/Contents/MacOS/Chromium" "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
		if has "$program"; then return; fi
	done
	install_packages Chromium "chromium ca-certificates fonts-liberation" "--cask google-chrome"
	if has apt-cache && apt-cache show chromium-headless-shell >/dev/null 2>&1; then
		install_packages "Chromium's faster headless shell" chromium-headless-shell ""
	fi
}

node_fits() { has node && [ "$(node -p 'parseInt(process.versions.node)')" -ge "$1" ]; }

# node_from OLDEST_VERSION
node_from() {
	if ! has node || ! has npm; then install_packages Node.js "nodejs npm" node; fi
	if node_fits "$1"; then return; fi
	has micromamba || fail "this needs Node.js $1 or later, and found $(node --version): install a newer one, or micromamba, and run this again"
	echo "Node.js $(node --version) is too old, so version $1 is being installed in .cache/node from conda-forge" >&2
	micromamba create --quiet --yes --prefix "$PWD/.cache/node" --override-channels --channel conda-forge "nodejs=$1"
	hash -r
	node_fits "$1" || fail "this needs Node.js $1 or later"
}

# The tests run on Debian 12's Node.js 18, so their Playwright stays below 1.62. The benchmark's is newer.
need_node() { node_from 18; }
need_node20() { node_from 20; }

need_curl() { has curl || install_packages curl curl curl; }
need_wget() { has wget || install_packages wget wget wget; }

need_xvfb() {
	[ "$(uname)" = Linux ] || return 0
	has Xvfb || install_packages Xvfb xvfb ""
	has xauth || install_packages xauth xauth ""
	has xdotool || install_packages xdotool xdotool ""
}

need_postgres() {
	for program in initdb /usr/lib/postgresql/*/bin/initdb; do
		if has "$program"; then return; fi
	done
	install_packages PostgreSQL postgresql postgresql
}

need_pgbouncer() {
	has pgbouncer || has /usr/sbin/pgbouncer || install_packages PgBouncer pgbouncer pgbouncer
}

# MinIO is the tests' S3 server, since it honours conditional writes. Debian has none.
need_minio() {
	if has minio || [ -x .cache/minio/bin/minio ]; then return; fi
	if has micromamba; then
		echo "MinIO is missing, so it is being installed in .cache/minio from conda-forge" >&2
		micromamba create --quiet --yes --prefix "$PWD/.cache/minio" --override-channels --channel conda-forge minio-server
	elif has brew; then
		echo "MinIO is missing, so it is being installed: brew install minio" >&2
		brew install minio
	else
		echo "MinIO is missing, so it is being built in .cache/minio, which takes some minutes" >&2
		CGO_ENABLED=0 GOBIN=$PWD/.cache/minio/bin go install "github.com/minio/minio@$minio_version"
	fi
}

need_promtool() {
	if has promtool; then return; fi
	has apt-get || { install_packages promtool "" prometheus && return; }
	update_apt
	if apt-cache show promtool >/dev/null 2>&1; then
		install_packages promtool promtool ""
		return
	fi
	# Installing Debian 12's package would start a Prometheus server.
	echo "promtool is missing, so it is being unpacked into .cache/bin from the package prometheus" >&2
	unpacked=$(mktemp -d)
	(cd "$unpacked" && apt-get download -qq prometheus 2>/dev/null && dpkg-deb --extract prometheus_*.deb .) || fail "the package prometheus could not be fetched"
	mkdir -p .cache/bin
	mv "$unpacked/usr/bin/promtool" .cache/bin/
	rm -r "$unpacked"
}

need_cc() {
	has "$(go env CC)" || install_packages "A C compiler, for the race detector," "gcc libc6-dev" ""
}

need_linter() {
	if golangci-lint version 2>/dev/null | grep -q "version v\{0,1\}$linter_version "; then return; fi
	echo "golangci-lint $linter_version is missing, so it is being built in .cache/bin" >&2
	GOBIN=$PWD/.cache/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$linter_version"
}

for need; do
	case $need in
	browser | node | node20 | curl | wget | xvfb | postgres | pgbouncer | minio | promtool | cc) "need_$need" ;;
	golangci-lint) need_linter ;;
	*) fail "$need is not one of browser, node, node20, curl, wget, xvfb, postgres, pgbouncer, minio, promtool, cc, golangci-lint" ;;
	esac
done
