#!/usr/bin/env bash
# Prints the path of a ready virtual environment, creating it on first use.
set -euo pipefail

if [[ $# -ne 1 || ! $1 =~ ^(lint|release|train)$ ]]; then
	echo "usage: tools/env.sh lint|release|train" >&2
	exit 2
fi

requirements="$(dirname "$0")/requirements-$1.txt"
work=${FEATLENS_WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/featlens-work}

# The lock makes a second caller wait for the first one's install. Python takes it because macOS
# has no flock(1); it lasts as long as this shell holds the descriptor.
mkdir -p "$work/venv"
venv="$(cd "$work/venv" && pwd)/$1"
exec 9>"$venv.lock"
python3 -c 'import fcntl; fcntl.flock(9, fcntl.LOCK_EX)'

# The copy of the requirements is written last, so it marks a finished install of those pins.
if ! cmp -s "$requirements" "$venv/requirements.txt"; then
	python3 -m venv --without-pip "$venv" >&2
	python3 -m pip --python "$venv" install --quiet --no-compile -r "$requirements" >&2
	cp "$requirements" "$venv/requirements.txt"
fi
echo "$venv"
