#!/usr/bin/env bash
# Builds the Python environments in which "featlens eval generation --run-tests" runs DevEval's
# tests, and prints their folder. Each file requirements/PROJECT_PATH.txt pins one project's.
#
#   build.sh [PROJECT...]
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=${FEATLENS_WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/featlens-work}
version=3.11

lists=()
(($#)) || lists=("$here"/requirements/*/*.txt)
for name; do
	found=("$here"/requirements/*/"${name##*/}.txt")
	if [[ ! -f ${found[0]} ]]; then
		echo "there are no pins for \"$name\"; add them as $here/requirements/PROJECT_PATH.txt" >&2
		exit 2
	fi
	lists+=("${found[0]}")
done

mkdir -p "$work/environments"
work=$(cd "$work" && pwd)

# The projects date from 2023, and some import modules that later Pythons have dropped.
python=
for candidate in "python$version" python3 "$work/python-$version/bin/python"; do
	if [[ -z $python && $("$candidate" --version 2>/dev/null) == "Python $version."* ]]; then
		python=$candidate
	fi
done
if [[ -z $python ]]; then
	if ! command -v micromamba >/dev/null; then
		echo "the environments need Python $version; install it, or micromamba to have it fetched" >&2
		exit 1
	fi
	micromamba create --yes --quiet --prefix "$work/python-$version" --channel conda-forge "python=$version" pip >&2
	python=$work/python-$version/bin/python
fi

for list in "${lists[@]}"; do
	project=${list#"$here/requirements/"}
	environment=$work/environments/${project%.txt}
	# The copy of the pins is written last, so it marks a finished install of those pins.
	if ! cat "$here/pytest.txt" "$list" | cmp -s - "$environment/pins.txt"; then
		echo "building ${project%.txt}" >&2
		"$python" -m venv --clear --without-pip "$environment"
		# The project itself is never installed, so that its tests can only import the scratch copy.
		"$python" -m pip --python "$environment" install --quiet --disable-pip-version-check --no-compile --no-deps \
			-r "$here/pytest.txt" -r "$list" >&2
		cat "$here/pytest.txt" "$list" >"$environment/pins.txt"
	fi
done
echo "$work/environments"
