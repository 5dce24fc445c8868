#!/usr/bin/env bash
# Retrains everything that the binary embeds, from the packages in tools/corpus/train.tsv.
#
#   run.sh [STEP...]
#
# With no step it runs corpus, meaning, pairs, first, final and last, in that order. The step "ablations"
# trains forests that lack one part's signals, for "featlens eval --without PART --models DIR".
# NEVER names a file of projects that must not be among the packages.
set -euo pipefail

cd "$(dirname "$0")/../.."
work=${FEATLENS_WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/featlens-work}
out=$work/model
built_in=internal/retrieve/models
python=$(tools/env.sh train)/bin/python
export FEATLENS_CACHE=$out/cache
mkdir -p "$out"

# The tasks that each forest takes from a project.
first_tasks=55
final_tasks=90
last_tasks=130

# It is built once for all the steps that follow "meaning", so that they share their indexes.
mine() {
	[[ -n ${is_built:-} ]] || go build -o "$out/mine" ./tools/mine
	is_built=yes
	"$out/mine" "$@"
}

corpus() { python3 tools/corpus/fetch.py train ${NEVER:+--never "$NEVER"}; }

meaning() {
	go run ./tools/vocabulary "$work"/train/*/* >"$out/vocabulary.tsv"
	"$python" tools/train/meaning.py "$out/vocabulary.tsv" internal/embed/meaning.bin
}

pairs() {
	mine pairs "$out/pairs.tsv" "$work"/train/*/*
	"$python" tools/train/pairs.py "$out/pairs.tsv" internal/embed/meaning.bin "$out"
	cp "$out/pairs.bin" "$built_in"
}

first() {
	mine first "$out/first.rows" "$out" $first_tasks "$work"/train/*/*
	"$python" tools/train/forest.py first "$out/first.rows" "$out/first.bin"
	for folder in "$out"/fold[01] "$built_in"; do cp "$out/first.bin" "$folder"; done
}

final() {
	mine final "$out/final.rows" "$out" $final_tasks "$work"/train/*/*
	"$python" tools/train/forest.py final "$out/final.rows" "$built_in/final.bin" --check internal/retrieve/testdata/lightgbm.json
}

last() {
	for folder in "$out"/fold[01]; do cp "$built_in"/{first,final}.bin "$folder"; done
	mine last "$out/last.rows" "$out" $last_tasks "$work"/train/*/*
	"$python" tools/train/last.py "$out/last.rows" "$built_in"
}

ablations() {
	mine parts >"$out/parts.txt"
	while read -r part signals; do
		mkdir -p "$out/without-$part"
		cp "$built_in"/*.bin "$out/without-$part"
		for stage in first final; do
			# shellcheck disable=SC2086 # One argument for each signal.
			"$python" tools/train/forest.py $stage "$out/$stage.rows" "$out/without-$part/$stage.bin" --drop $signals
		done
	done <"$out/parts.txt"
}

[[ $# -gt 0 ]] || set -- corpus meaning pairs first final last
for step; do
	[[ $step =~ ^(corpus|meaning|pairs|first|final|last|ablations)$ ]] || {
		echo "unknown step $step; choose from corpus, meaning, pairs, first, final, last and ablations" >&2
		exit 2
	}
	"$step"
done
