"""Reads and writes the tables of word vectors that internal/embed/table.go specifies."""

import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass
class Table:
    terms: NDArray[np.uint32]
    weights: Floats
    vectors: Floats


def _row_type(dimensions: int) -> np.dtype[np.void]:
    return np.dtype([("weight", "<f4"), ("scale", "<f4"), ("vector", "i1", dimensions)])


def write(path: Path, table: Table) -> None:
    order = np.argsort(table.terms)
    vectors = table.vectors[order]
    rows = np.zeros(len(order), _row_type(vectors.shape[1]))
    rows["weight"] = table.weights[order]
    rows["scale"] = np.maximum(np.abs(vectors).max(axis=1), 1e-9) / 127
    rows["vector"] = np.round(vectors / rows["scale"][:, None])
    header = b"FLV1" + struct.pack("<II", *vectors.shape)
    path.write_bytes(header + table.terms[order].astype("<u4").tobytes() + rows.tobytes())


def read(path: Path) -> Table:
    data = path.read_bytes()
    count, dimensions = struct.unpack_from("<II", data, 4)
    rows = np.frombuffer(data, _row_type(dimensions), count, 12 + 4 * count)
    terms = np.frombuffer(data, "<u4", count, 12)
    return Table(terms, rows["weight"], rows["vector"] * rows["scale"][:, None])


def unit(vectors: Floats) -> Floats:
    lengths = np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return np.asarray(vectors / lengths, np.float32)
