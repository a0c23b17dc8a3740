#!/bin/sh
# Builds the release archives and their checksums in dist/.
# usage: scripts/dist.sh VERSION
set -eu
cd "$(dirname "$0")/.."
version=$1

rm -rf dist
for system in linux darwin windows; do
	for arch in amd64 arm64; do
		name=yoink-browser_${version}_${system}_$arch
		echo "$name"
		mkdir -p "dist/$name"
		CGO_ENABLED=0 GOOS=$system GOARCH=$arch go build -trimpath -ldflags "-s -w -X main.version=$version" -o "dist/$name/" ./cmd/yoink-browser
		for document in README.md LICENSE docs; do
			if [ -e $document ]; then cp -R $document "dist/$name/"; fi
		done
		if [ $system = windows ]; then
			# git writes zip files, and is there where zip is not.
			(cd "dist/$name" && git init -q && git add -f . && git archive --prefix="$name/" -o "../$name.zip" "$(git write-tree)")
		else
			tar -C dist -czf "dist/$name.tar.gz" "$name"
		fi
		rm -rf "dist/$name"
	done
done

cd dist
if command -v sha256sum >/dev/null; then sha256sum yoink-browser_*; else shasum -a 256 yoink-browser_*; fi >checksums.txt
