#!/bin/sh
# Starts Hashlight: the program with the window if its X11 and OpenGL libraries load, and otherwise
# the one that needs none.
programs=$(dirname -- "$(readlink -f -- "$0")")/../lib/hashlight
if [ -x "$programs/hashlight-headless" ] && ! "$programs/hashlight" --version >/dev/null 2>&1; then
  exec "$programs/hashlight-headless" "$@"
fi
exec "$programs/hashlight" "$@"
