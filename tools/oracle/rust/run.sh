#!/usr/bin/env bash
# Writes what rust-analyzer says each function of a package or a workspace refers to, with its default features.
# This builds and runs the project's build scripts and procedural macros.
#
# It needs cargo, and rust-analyzer with the standard library's source: Debian's rust-web-analyzer and
# rust-web-src, or else "rustup component add rust-analyzer rust-src".
set -euo pipefail
if [ $# -ne 2 ]; then
  echo "usage: $0 PROJECT_DIR OUT.jsonl" >&2
  exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
work=${FEATLENS_WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/featlens-work}/oracle/rust

analyzer=rust-analyzer
if [ -x /usr/bin/rust-analyzer ] && [ -d /usr/lib/rustlib/src/rust/library ]; then
  analyzer=/usr/bin/rust-analyzer
  RUST_SRC_PATH=$(realpath /usr/lib/rustlib/src/rust/library)
  export RUST_SRC_PATH
fi
mkdir -p "$work" "$(dirname "$2")"
scratch=$(mktemp -d "$work/run.XXXXXX")
trap 'rm -r "$scratch"' EXIT
go build -C "$here" -o "$scratch/oracle" .
# Cargo may write a lock file, and a project may ask for a toolchain that isn't installed.
cp -r "$1" "$scratch/project"
rm -f "$scratch"/project/rust-toolchain*
(cd "$scratch/project" && CARGO_TARGET_DIR=$work/target nice -n 15 "$analyzer" lsif .) | "$scratch/oracle" >"$scratch/out"
mv "$scratch/out" "$2"
