#!/usr/bin/env bash
# Runs the lab as the owner of the mounted checkout, so that the results are theirs.
set -euo pipefail

uid=$(id -u) gid=$(id -g) become=()
if [ "$uid" = 0 ]; then
  uid=$(stat -c %u .) gid=$(stat -c %g .)
  become=(setpriv --reuid "$uid" --regid "$gid" --clear-groups)
fi

# initdb refuses a user who has no name.
getent passwd "$uid" >/dev/null || echo "lab:x:$uid:$gid::/tmp:/bin/sh" >>/etc/passwd

HOME=/tmp exec "${become[@]}" cachelab "$@"
