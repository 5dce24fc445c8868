#!/usr/bin/env bash
# Writes what go/types says each function of a module refers to.
set -euo pipefail
if [ $# -ne 2 ]; then
  echo "usage: $0 PROJECT_DIR OUT.jsonl" >&2
  exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
work=${FEATLENS_WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/featlens-work}/oracle/go

mkdir -p "$work" "$(dirname "$2")"
scratch=$(mktemp -d "$work/run.XXXXXX")
trap 'rm -r "$scratch"' EXIT
nice -n 15 go build -C "$here" -o "$scratch/oracle" .
# The go command records checksums beside a copy of go.mod, and so leaves the project as it is.
cp "$1/go.mod" "$scratch/go.mod"
GOFLAGS="-mod=mod -modfile=$scratch/go.mod" GOMODCACHE=$work/modules GOWORK=off \
  nice -n 15 "$scratch/oracle" "$1" linux/amd64 windows/amd64 darwin/arm64 >"$scratch/out"
mv "$scratch/out" "$2"
