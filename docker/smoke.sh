#!/bin/sh
# Builds the image with Docker, or with buildah where no Docker engine runs, and checks it on the demo app.
set -eu
cd "$(dirname "$0")/.."

image=localhost/yoink-browser:smoke
most_megabytes=700
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
	echo "FAIL: $*" >&2
	exit 1
}

# Each engine has build, and run USER FOLDER PROFILE PROGRAM [ARGUMENT...], which confines as docker-compose.yml does.
if docker info >/dev/null 2>&1; then
	build() { docker build --tag "$image" .; }
	run() (
		user=$1 folder=$2 profile=$3 program=$4
		shift 4
		docker run --rm --network none --add-host demo:127.0.0.1 --shm-size 1m \
			--cap-drop ALL --cap-add CHOWN --cap-add SETUID --cap-add SETGID \
			--security-opt "seccomp=$profile" --security-opt no-new-privileges \
			${user:+--user "$user"} --volume "$folder:/out" --entrypoint "$program" "$image" "$@"
	)
elif command -v buildah >/dev/null; then
	export BUILDAH_RUNTIME="${BUILDAH_RUNTIME:-runc}"
	echo "127.0.0.1 localhost demo" >"$scratch/hosts"
	chmod 644 "$scratch/hosts"
	build() {
		base=localhost/yoink-base:bookworm go=localhost/yoink-go:$(go env GOVERSION)
		if ! buildah inspect --type image "$base" >/dev/null 2>&1 &&
			buildah pull --quiet "$(sed -n 's/^ARG BASE_IMAGE=//p' Dockerfile)" >/dev/null 2>&1; then
			buildah bud --layers --format docker --tag "$image" .
			return
		fi
		docker/base-images.sh "$base" "$go"
		go mod download
		buildah bud --layers --format docker --pull-never --network host --build-arg "BASE_IMAGE=$base" --build-arg "GO_IMAGE=$go" \
			--volume "$(go env GOMODCACHE):/go/pkg/mod" --volume "$(go env GOCACHE):/root/.cache/go-build" --tag "$image" .
	}
	run() (
		user=$1 folder=$2 profile=$3
		shift 3
		container=$(buildah from --pull-never --shm-size 1m --security-opt "seccomp=$profile" "$image")
		trap 'buildah rm "$container" >/dev/null' EXIT
		# In buildah, dropping ALL also drops those that are added.
		unneeded=$(printf 'CAP_%s,' AUDIT_WRITE DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE NET_RAW SETFCAP SETPCAP SYS_CHROOT)
		buildah run --network none --cap-drop "${unneeded%,}" ${user:+--user "$user"} --volume "$folder:/out" \
			--volume "$scratch/hosts:/etc/hosts:ro" "$container" -- "$@"
	)
else
	fail "this needs a running Docker engine, or buildah and runc"
fi

# extract USER FOLDER PROFILE [FLAG...]
extract() (
	user=$1 folder=$2 profile=$3
	shift 3
	run "$user" "$folder" "$profile" entrypoint extract --quiet --xpath "//main//a[@class='book']" --format urls "$@" /srv/demo
)

check_links() {
	paths=$(sed 's|^http://[^/]*||' "$1" | xargs)
	[ "$paths" = "/books/1 /books/2 /books/3 /books/4 /books/5 /books/6" ] || fail "$2: the links are \"$paths\""
	echo "ok: $2"
}

build
profile=$PWD/docker/seccomp.json
mkdir -m 755 "$scratch/plain" "$scratch/root" "$scratch/owned"

[ "$(run "" "$scratch/plain" "$profile" id -u)" != 0 ] || fail "the image's user is root"
extract "" "$scratch/plain" "$profile" >"$scratch/links"
check_links "$scratch/links" "extract --xpath as a plain user, with the sandbox on and 1 MB of /dev/shm"

run 0:0 "$scratch/root" "$profile" chown 0:0 /out
run 0:0 "$scratch/owned" "$profile" chown 4321:4321 /out
for owner in root:10001 owned:4321; do
	folder=$scratch/${owner%:*} writer=${owner#*:}
	extract 0:0 "$folder" "$profile" --output links
	run "$writer" "$folder" "$profile" sh -c '[ -O links ] && cat links && rm links' >"$scratch/links" || fail "user $writer did not write the output"
	check_links "$scratch/links" "started as root, it writes to a folder of user $(run 0:0 "$folder" "$profile" stat -c %u /out) as user $writer"
done

# Like Docker's default profile, this one refuses clone and unshare with CLONE_NEWUSER.
cat >"$scratch/no-namespaces.json" <<'END'
{"defaultAction": "SCMP_ACT_ALLOW", "syscalls": [{"names": ["clone", "unshare"], "action": "SCMP_ACT_ERRNO",
  "args": [{"index": 0, "value": 268435456, "valueTwo": 268435456, "op": "SCMP_CMP_MASKED_EQ"}]}]}
END
if extract "" "$scratch/plain" "$scratch/no-namespaces.json" >"$scratch/error" 2>&1; then
	fail "Chromium ran where its sandbox cannot start"
fi
grep -q security_opt "$scratch/error" || fail "the error does not name the setting: $(cat "$scratch/error")"
echo "ok: without user namespaces, the error names security_opt"

toolchain=$(run "" "$scratch/plain" "$profile" sh -c 'for tool in go gcc cc make; do command -v $tool; done; true')
[ -z "$toolchain" ] || fail "the image has a toolchain: $toolchain"

bytes=$(run 0:0 "$scratch/plain" "$profile" sh -c 'du -sxb / 2>/dev/null | cut -f1')
megabytes=$((bytes / 1000000))
[ "$megabytes" -lt "$most_megabytes" ] || fail "the image takes $megabytes MB, and the limit is $most_megabytes"
echo "ok: the image takes $megabytes MB, unpacked"

# The compose file's job, which reaches the demo by a host name. Chromium treats that otherwise than a loopback address.
mkdir -m 777 "$scratch/job"
install -m 644 docker/job.yaml "$scratch/job"
run "" "$scratch/job" "$profile" bash -c '
	yoink-browser serve-demo --listen :8080 /srv/demo &
	for _ in {1..100}; do (exec 3<>/dev/tcp/demo/8080) 2>/dev/null && break; sleep 0.1; done
	entrypoint crawl --quiet --config job.yaml && cat books.jsonl' >"$scratch/books"
priced=$(grep -c '"price":"[^"]' "$scratch/books" || true)
books=$(grep -o '"price"' testdata/demo/api/books.json | wc -l)
[ "$priced" -eq "$books" ] || fail "docker/job.yaml found the prices of $priced books at http://demo:8080/, and there are $books"
echo "ok: docker/job.yaml finds the prices of all $priced books"
