#!/usr/bin/env bash
# Builds featlens and its end-to-end tests for Windows as a release is built, and runs them under Wine: tools/wine/test.sh [-test.run NAME]
set -euo pipefail
cd "$(dirname "$0")/../.."

# Without the preloader, about one process in 8,000 finds Linux's heap at an address that Windows reserves, and doesn't start.
if [[ ! -e /usr/lib/wine/wine64-preloader ]]; then
	echo "Debian's wine, wine64 and wine64-preloader are needed; .ci/run install adds them" >&2
	exit 1
fi

tools=$(tools/wine/install.sh)
scratch=$(mktemp -d)
export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$scratch"' EXIT

tools/release/cross.sh windows/amd64 go build -ldflags='-s -w -extldflags=-s' -o "$scratch/featlens.exe" ./cmd/featlens
tools/release/cross.sh windows/amd64 go test -c -vet=off -ldflags='-s -w -extldflags=-s' -o "$scratch/e2e.exe" ./e2e

wineboot --init 2>"$scratch/boot.log" || { cat "$scratch/boot.log" && exit 1; }
drive=$WINEPREFIX/drive_c
cp "$tools/bcryptprimitives.dll" "$drive/windows/system32"
mkdir -p "$drive/Program Files/"{featlens,Git/bin}
cp "$scratch/featlens.exe" "$drive/Program Files/featlens"
cp "$tools/git.exe" "$drive/Program Files/Git/bin"

cd e2e
WINEPATH='C:\Program Files\Git\bin' FEATLENS_TEST_BINARY='C:\Program Files\featlens\featlens.exe' \
	wine "$scratch/e2e.exe" -test.v -test.timeout 10m "$@" </dev/null
