#!/bin/sh
# Serves SmolLM2-135M-Instruct with llama.cpp on loopback, as the model "smol".
#
#     serve.sh PORT [llama-server option]...    install what is missing, then serve
#     serve.sh --install                        only install
set -eu

here=$(cd "$(dirname "$0")" && pwd)
cache=${MODE_STUDIO_MODEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/mode-studio-test-model}
port=${1:?usage: serve.sh PORT | --install}
shift
mkdir -p "$cache"
cd "$cache"

if [ ! -x env/bin/llama-server ]; then
    if ! command -v micromamba >/dev/null; then
        echo "micromamba is needed to install llama.cpp: https://mamba.readthedocs.io" >&2
        exit 2
    fi
    micromamba create -q -y -p ./env -c conda-forge llama.cpp >&2
fi

if [ ! -f q8.gguf ]; then
    python3 -m venv venv
    venv/bin/pip -q install gguf huggingface_hub >&2
    venv/bin/hf download HuggingFaceTB/SmolLM2-135M-Instruct --local-dir smol \
        config.json tokenizer.json tokenizer_config.json model.safetensors >&2
    venv/bin/python "$here/to_gguf.py" smol f16.gguf >&2
    # Renamed last, so that an interrupted install starts again.
    env/bin/llama-quantize f16.gguf partial.gguf Q8_0 >quantize.log 2>&1
    mv partial.gguf q8.gguf
    rm -rf f16.gguf smol venv
fi

[ "$port" = --install ] && exit 0
exec env/bin/llama-server -m q8.gguf -a smol --host 127.0.0.1 --port "$port" -c 2048 -np 1 -t 1 -n 128 "$@"
