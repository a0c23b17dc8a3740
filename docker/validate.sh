#!/bin/sh
# Validates docker-compose.yml, with every profile. It needs no Docker engine.
set -eu
cd "$(dirname "$0")/.."

installed=$PWD/.cache/compose
if docker compose version >/dev/null 2>&1; then
	compose() { docker compose "$@"; }
elif docker-compose version --short 2>/dev/null | grep -qv '^1\.'; then
	compose() { docker-compose "$@"; }
else
	if [ ! -x "$installed/bin/docker-compose" ]; then
		command -v micromamba >/dev/null || {
			echo "FAIL: this needs Docker Compose, or micromamba to install it" >&2
			exit 1
		}
		micromamba create --quiet --yes --prefix "$installed" --channel conda-forge docker-compose
	fi
	compose() { "$installed/bin/docker-compose" "$@"; }
fi

# A newcomer has set no variable, and must get neither an error nor a warning.
unset PGPASSWORD S3_PASSWORD JOB YOINK_TOKEN
config=$(compose --env-file /dev/null --profile '*' config)
warnings=$(compose --env-file /dev/null --profile '*' config --quiet 2>&1)
if [ -n "$warnings" ]; then
	echo "FAIL: $warnings" >&2
	exit 1
fi
if echo "$config" | grep -E '^ +(ports:|network_mode: host|privileged: true)|(PASSWORD|TOKEN|SECRET_ACCESS_KEY): "?[^"]' | grep -v ': null$'; then
	echo "FAIL: docker-compose.yml publishes a port, grants privileges or has a password built in" >&2
	exit 1
fi
echo "ok: docker-compose.yml is valid"
