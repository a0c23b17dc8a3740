#!/bin/sh
# Runs the browser's tests on full Chrome, which most laptops have. Otherwise they find the headless shell first.
set -eu
cd "$(dirname "$0")/.."

# Without a headless shell, the other tests have run on full Chrome already.
command -v chromium-headless-shell >/dev/null || exit 0
for program in chromium chromium-browser google-chrome google-chrome-stable; do
	chrome=$(command -v "$program") && break
done
bin=$(mktemp -d)
trap 'rm -rf "$bin"' EXIT
printf '#!/bin/sh\nexec "%s" "$@"\n' "$chrome" >"$bin/chromium-headless-shell"
chmod +x "$bin/chromium-headless-shell"
echo "On $chrome:"
PATH=$bin:$PATH go test -count=1 "$@" ./browser
