# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
  echo "error: $*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_install() {
  command -v apt-get >/dev/null || fail "install these first, or what your system calls them: $*"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Sets $nqueens to the binary in $NQUEENS, or else to a fresh release build.
find_binary() {
  [ -n "${NQUEENS:-}" ] || cargo build --quiet --release
  nqueens=$(realpath "${NQUEENS:-${CARGO_TARGET_DIR:-target}/release/nqueens}")
  export nqueens
}

# Sets $scratch to a folder that is removed at the end.
make_scratch() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
}

# Prints the value of a key in each line of JSON on stdin.
json_field() {
  sed -nE "s/.*\"$1\":\"?([^\",}]*).*/\1/p"
}
