#!/usr/bin/env bash
# Trains and measures "featlens review" on the applications in tools/corpus/applications.tsv.
#
#   run.sh train              remake internal/review/likeness/likeness.bin from the train and tune applications
#   run.sh measure [FLAG...]  measure on the report and the untrained applications, the former beside jscpd and dupehound;
#                             findings go to standard error
set -euo pipefail

cd "$(dirname "$0")/../.."
work=${FEATLENS_WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/featlens-work}
FEATLENS_CACHE=$(mktemp -d)
export FEATLENS_CACHE
trap 'rm -rf "$FEATLENS_CACHE"' EXIT

train() {
	python3 tools/corpus/fetch.py applications --only train,tune
	mkdir -p "$work/model/review"
	go run ./tools/review rows -out "$work/model/review" "$work"/applications/{train,tune}/*/*
	"$(tools/env.sh train)/bin/python" tools/train/review.py "$work/model/review" internal/review/likeness/likeness.bin
}

measure() {
	local jscpd=$work/peers/jscpd/node_modules/.bin/jscpd dupehound=$work/peers/dupehound/bin/dupehound
	[[ -x $jscpd ]] || npm install --prefix "$work/peers/jscpd" jscpd@5.4.3
	[[ -x $dupehound ]] || cargo install dupehound --version 0.1.2 --no-default-features --root "$work/peers/dupehound"
	python3 tools/corpus/fetch.py applications --only report,untrained
	go run ./tools/review measure -jscpd "$jscpd" -dupehound "$dupehound" "$@" "$work"/applications/report/*/*
	go run ./tools/review measure "$@" "$work"/applications/untrained/*/*
}

case ${1:-} in
train | measure) "$@" ;;
*)
	echo "usage: run.sh train | measure [FLAG...]" >&2
	exit 2
	;;
esac
