#!/usr/bin/env bash
# Runs relay.cjs on the official TypeScript MCP client, installing that if it is missing.
set -euo pipefail
version=1.32.3
home=${FEATLENS_WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/featlens-work}/clients/typescript
if ! grep -qs "\"version\": \"$version\"" "$home/node_modules/@modelcontextprotocol/sdk/package.json"; then
  mkdir -p "$home"
  npm install --no-audit --no-fund --ignore-scripts --prefix "$home" "@modelcontextprotocol/sdk@$version" >&2 </dev/null
fi
NODE_PATH=$home/node_modules exec node "$(dirname "$0")/relay.cjs" "$@"
