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
case "$missing " in *" postgresql "*)
  # The tests start servers of their own, so the package is kept from making and starting one for the system.
  no_cluster=/etc/postgresql-common/createcluster.d/mode-studio.conf
  $sudo mkdir -p "$(dirname $no_cluster)"
  echo "create_main_cluster = false" | $sudo tee $no_cluster >/dev/null
  trap '$sudo rm -f $no_cluster' EXIT
  ;;
esac
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -q $missing
