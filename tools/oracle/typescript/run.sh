#!/usr/bin/env bash
# Writes what the TypeScript compiler says each function of a project refers to.
set -euo pipefail
if [ $# -ne 2 ]; then
  echo "usage: $0 PROJECT_DIR OUT.jsonl" >&2
  exit 2
fi
here=$(dirname "$0")
modules=$("$here/install.sh")
mkdir -p "$(dirname "$2")"
NODE_PATH=$modules node --max-old-space-size=4096 "$here/references.cjs" "$1" >"$2.partial"
mv "$2.partial" "$2"
