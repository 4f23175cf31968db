#!/bin/sh
# Opens the travel example with the programs in the given folder, or plays it in the terminal if there is no display.
set -eu
programs=$1
# What mode-studio exits with when it cannot reach a display.
no_display=3

if [ "$(uname)" != Linux ] || [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
  status=0
  "$programs/mode-studio" --example travel || status=$?
  [ "$status" = "$no_display" ] || exit "$status"
fi

echo "There is no display for the window, so the travel example plays in the terminal."
exec "$programs/modectl" run "$(dirname "$0")/../modes/travel" --prompt '杭州3日研学，20人，2027年4月10日出发'
