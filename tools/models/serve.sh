#!/usr/bin/env bash
# Serves a small open model with llama.cpp on the loopback address, installing both on first use.
#
#   serve.sh chat|coder|embed PORT [llama-server flags]
#   serve.sh install chat|coder|embed
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
models=${FEATLENS_WORK:-${XDG_CACHE_HOME:-$HOME/.cache}/featlens-work}/models
role=${1:-}
[[ $role != install ]] || role=${2:-}
case $#:$role in
[01]:*) role= ;;
*:chat) model=HuggingFaceTB/SmolLM2-135M-Instruct flags=(--ctx-size 8192 --parallel 1) ;;
*:coder) model=HuggingFaceTB/SmolLM2-360M-Instruct flags=(--ctx-size 8192 --parallel 1) ;;
*:embed) model=sentence-transformers/all-MiniLM-L6-v2 flags=(--embeddings --ctx-size 8192 --parallel 16 --ubatch-size 512) ;;
*) role= ;;
esac
if [[ -z $role ]]; then
	echo "usage: serve.sh chat|coder|embed PORT [llama-server flags] | serve.sh install ROLE" >&2
	exit 2
fi

server=$models/llama.cpp/bin/llama-server
[[ -x $server ]] || micromamba create --yes --quiet --prefix "$models/llama.cpp" --channel conda-forge 'llama.cpp=*=cpu*' >&2
file=$models/${model#*/}.gguf
if [[ ! -f $file ]]; then
	"$("$here/../env.sh" train)/bin/python" "$here/convert.py" "$model" "$file.$$" >&2
	mv "$file.$$" "$file"
fi
[[ $1 == install ]] || exec "$server" --model "$file" --alias "${model#*/}" --host 127.0.0.1 --port "$2" "${flags[@]}" "${@:3}"
