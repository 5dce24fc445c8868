"""Distils all-MiniLM-L6-v2 (Apache-2.0) into a table with one vector for each word stem.

usage: meaning.py VOCABULARY_TSV OUT_BIN

The model embeds each word alone. Principal components shrink the vectors, and each is scaled by
its word's rarity, so that a plain sum of rows is a usable sentence vector.
"""

import math
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import table

MODEL = "Xenova/all-MiniLM-L6-v2"
MODEL_DIMENSIONS = 384
WORDS = 30_000
DIMENSIONS = 96
BATCH = 512


def embed(words: list[str]) -> table.Floats:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.padding = None
    compiled = tokenizer.compile()
    encoded = [compiled.encode(word).ids for word in words]
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    vectors = np.zeros((len(words), MODEL_DIMENSIONS), np.float32)
    # Words of one length share a batch, so none needs padding.
    for length in {len(ids) for ids in encoded}:
        alike = [i for i, ids in enumerate(encoded) if len(ids) == length]
        for start in range(0, len(alike), BATCH):
            batch = alike[start : start + BATCH]
            ids = np.array([encoded[i] for i in batch])
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            vectors[batch] = session.run(None, inputs)[0].mean(axis=1)
    return table.unit(vectors)


def shrink(vectors: table.Floats) -> table.Floats:
    centred = vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    # Half-way whitening stops the first components, which mostly tell a real word from an
    # abbreviation, from drowning the rest.
    return table.unit(centred @ axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** 0.25)


def main(vocabulary: Path, out: Path) -> None:
    total, *lines = vocabulary.read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    rows = [row for row in rows if row[1].isascii() and row[1][0].isalpha()]
    rows = [row for row in rows if sum(c.isdigit() for c in row[1]) <= 3]
    rows = sorted(rows, key=lambda row: (-int(row[2]), -int(row[3])))[:WORDS]
    weights = np.array([math.log(int(total) / (int(row[3]) + 20)) for row in rows], np.float32)
    # Past a point a rarer word is no more telling, and its vector is less reliable.
    lengths = np.minimum(weights, 7) ** 1.5
    vectors = shrink(embed([row[1] for row in rows]))
    vectors *= lengths[:, None]
    table.write(out, table.Table(np.array([row[0] for row in rows], np.uint32), weights, vectors))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
