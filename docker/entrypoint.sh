#!/bin/sh
# Runs yoink-browser under an init that reaps Chromium's processes and passes on signals.
# Started as root, it first becomes a plain user who can write to /out.
set -eu

set -- tini -- yoink-browser "$@"
[ "$(id -u)" = 0 ] || exec "$@"

user=$(stat -c %u /out)
group=$(stat -c %g /out)
if [ "$user" = 0 ]; then
	# Docker makes a missing folder root's. Sharing it through its group leaves the owner in charge,
	# which matters in rootless Docker, where "root" is the person at the keyboard.
	user=$(id -u yoink)
	group=$(id -g yoink)
	{ chgrp "$group" /out && chmod g+rwx /out; } 2>/dev/null ||
		echo "warning: /out belongs to root and cannot be made writable; standard output still works" >&2
elif [ "$group" = 0 ]; then
	group=$(id -g yoink)
fi
exec setpriv --reuid "$user" --regid "$group" --clear-groups --no-new-privs "$@"
