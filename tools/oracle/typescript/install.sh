#!/usr/bin/env bash
# Installs the TypeScript compiler if it is missing, and prints its node_modules folder.
set -euo pipefail
version=5.9.3
home=${FEATLENS_WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/featlens-work}/oracle/typescript
if ! grep -qs "\"version\": \"$version\"" "$home/node_modules/typescript/package.json"; then
  mkdir -p "$home"
  npm install --no-audit --no-fund --ignore-scripts --prefix "$home" "typescript@$version" >&2
fi
echo "$home/node_modules"
