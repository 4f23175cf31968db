#!/bin/sh
# Checks for Rust and Node.js, and installs whichever of the given Debian packages are missing.
set -eu

fail() {
  echo "$1" >&2
  exit 1
}

command -v cargo >/dev/null || fail "Rust is missing. Install it from https://rustup.rs, then run this again."
node -e 'const [major, minor] = process.versions.node.split(".").map(Number); process.exit(major * 100 + minor < 2019 ? 1 : 0)' 2>/dev/null ||
  fail "Node.js 20.19 or later is needed. Install it from https://nodejs.org, then run this again."

if ! command -v apt-get >/dev/null; then
  if [ "$(uname)" = Linux ] && ! pkg-config --exists webkit2gtk-4.1 2>/dev/null; then
    fail "Packages are installed for you only on Debian and Ubuntu. Install your system's equivalents of: $*"
  fi
  echo "This is not Debian or Ubuntu, so nothing was installed. If a later step fails, install the equivalents of: $*"
  exit 0
fi

missing=
for package in "$@"; do
  [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing:$missing"
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -q
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -q $missing
