#!/usr/bin/env bash
# Prints a folder that holds what the Windows tests need besides Wine, making it on first use. It needs Debian, with the packages
# gcc-mingw-w64-x86-64-win32, libz-mingw-w64-dev, make and xz-utils.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
tools=${FEATLENS_WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/featlens-work}/wine
host=x86_64-w64-mingw32

# A Windows program can't read the output of a Linux one, so git's own port to Windows is built, from Debian's copy of its source.
build_git() {
	local mirror suite
	read -r mirror suite < <(apt-get indextargets --format '$(REPO_URI) $(RELEASE)' 'Label: Debian' | sort -u) ||
		{ echo "apt knows no Debian mirror; run apt-get update" && return 1; }
	echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >sources.list
	mkdir -p lists/partial
	local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$PWD/sources.list" -o Dir::Etc::sourceparts=- -o "Dir::State::lists=$PWD/lists"
		-o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
	"${apt[@]}" update
	"${apt[@]}" source --download-only git
	tar -xf git_*.orig.tar.xz --strip-components=1
	sed -i -E 's/#include <(NTSecAPI|Psapi|tlHelp32)\.h>/\L&/' wrapper.c compat/win32/*.c

	local make=(make -s -j"$(nproc)" uname_S=MINGW uname_R=3 MSYSTEM=MINGW64 CC=$host-gcc AR=$host-ar "RC=$host-windres -O coff" LDFLAGS=-static
		NO_CURL=1 NO_EXPAT=1 NO_OPENSSL=1 NO_GETTEXT=1 NO_ICONV=1 USE_LIBPCRE= USE_NED_ALLOCATOR= 'CFLAGS=-O0 -w $(PRECOMPILED)')
	# Most of the time would go into reading Windows's headers, so they are compiled once. Two files must read them in their own way.
	cat >config.mak <<-'END'
		PRECOMPILED = $(if $(filter %/winansi.o %/regex.o %.gch,$@),,-include git-compat-util.h)
	END
	"${make[@]}" --eval 'git-compat-util.h.gch: ; $(CC) $(ALL_CFLAGS) -o $@ git-compat-util.h' git-compat-util.h.gch
	"${make[@]}" git.exe
	cp git.exe "$tools"
}

mkdir -p "$tools"
if [[ ! -f $tools/git.exe ]]; then
	scratch=$(mktemp -d)
	trap 'rm -rf "$scratch"' EXIT
	cd "$scratch"
	build_git >&2
fi
$host-gcc -shared -O2 -o "$tools/bcryptprimitives.dll" "$here/bcryptprimitives.c" -ladvapi32 -lntdll -Wl,--image-base=0x180000000
echo "$tools"
