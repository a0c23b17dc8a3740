#!/bin/sh
# Makes stand-ins for the Dockerfile's two base images, for a machine that reaches Debian's packages but no image
# registry. It needs buildah, mmdebstrap and Go.
set -eu
base=$1 go=$2

buildah inspect --type image "$base" >/dev/null 2>&1 || {
	folder=$(mktemp -d)
	trap 'rm -rf "$folder"' EXIT
	mmdebstrap --variant=minbase bookworm "$folder/base.tar"
	container=$(buildah from scratch)
	buildah add --quiet "$container" "$folder/base.tar" /
	buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
	buildah commit --quiet --rm --format docker "$container" "$base"
}

buildah inspect --type image "$go" >/dev/null 2>&1 || {
	container=$(buildah from --pull-never "$base")
	buildah copy --quiet "$container" "$(go env GOROOT)" /usr/local/go
	buildah config --env GOPATH=/go --env PATH=/usr/local/go/bin:/usr/bin:/bin "$container"
	buildah commit --quiet --rm --format docker "$container" "$go"
}
