#!/usr/bin/env bash
# Runs a command with the Go settings of a release: tools/release/cross.sh windows/amd64 go build ./cmd/featlens
set -euo pipefail

export GOOS=${1%/*} GOARCH=${1#*/}
shift
venv=$("$(dirname "$0")/../env.sh" release)
ZIG_HOME=$(echo "$venv"/lib/python*/site-packages/ziglang)

# Apple's SDK may not be copied, and Zig describes only its C library. Go also calls three other libraries, for certificates and
# host names, and its source says which functions. Such a list is all that the linker needs of a library.
describe_apple_library() {
	local library=$1 file=$2 symbols
	symbols=$(cd "$(go env GOROOT)/src" && awk -v library="\"$library\"" \
		'$1 == "//go:cgo_import_dynamic" && $4 == library { printf "_%s, ", $3 }' crypto/x509/internal/macos/*.go internal/syscall/unix/*_darwin.go)
	mkdir -p "${file%/*}"
	printf '%s\n' '--- !tapi-tbd' 'tbd-version: 4' 'targets: [ x86_64-macos, arm64-macos ]' "install-name: '$library'" \
		'exports:' '  - targets: [ x86_64-macos, arm64-macos ]' "    symbols: [ ${symbols%, } ]" '...' >"$file"
}

case $GOARCH in
amd64) processor=x86_64 ;;
arm64) processor=aarch64 ;;
esac
case $GOOS in
linux) system=linux-musl ;;
windows) system=windows-gnu ;;
darwin)
	system=macos.12.0
	describe_apple_library /usr/lib/libresolv.9.dylib "$venv/apple/libresolv.tbd"
	for name in CoreFoundation Security; do
		describe_apple_library "/System/Library/Frameworks/$name.framework/Versions/A/$name" "$venv/apple/$name.framework/$name.tbd"
	done
	export CGO_LDFLAGS="'-L$venv/apple' '-F$venv/apple'"
	;;
esac

export ZIG_HOME CC="'$ZIG_HOME/zig' cc -target $processor-$system" CGO_ENABLED=1 CGO_CFLAGS='-O2 -g0'
# The caller's flags come last, so that they win. Debug information would be stripped anyway, so none is made.
export GOFLAGS="-trimpath -gcflags=all=-dwarf=false -tags=sqlite_omit_load_extension ${GOFLAGS:-}"
exec "$@"
