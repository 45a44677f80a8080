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

# Sets $wasm_path to a PATH whose Rust can build for wasm32. Where rustup cannot add that target, it is conda-forge's.
find_wasm_target() {
  local triple=wasm32-unknown-unknown fetched=$PWD/target/rust-for-wasm
  wasm_path=$PATH
  [ ! -d "$(rustc --print sysroot)/lib/rustlib/$triple" ] || return 0
  if [ ! -d "$fetched/lib/rustlib/$triple" ]; then
    ! rustup target add $triple 2>/dev/null || return 0
    command -v micromamba >/dev/null || fail "install Rust's $triple target, which rustup could not add"
    micromamba create --quiet --yes --prefix "$fetched" -c conda-forge rust=1.94.0 "rust-std-$triple"
  fi
  wasm_path=$fetched/bin:$PATH
}

# Runs a command of cargo for wasm32, with the vector instructions that every browser of today has, and $WASM_RUSTFLAGS.
wasm_cargo() {
  PATH=$wasm_path RUSTFLAGS="-Ctarget-feature=+simd128 ${WASM_RUSTFLAGS:-}" cargo "$1" --target wasm32-unknown-unknown "${@:2}"
}

# Sets $CHROMIUM, unless it is set.
find_chromium() {
  CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v google-chrome || true)}
  [ -n "$CHROMIUM" ] || { apt_install chromium && CHROMIUM=$(command -v chromium); }
  export CHROMIUM
}
