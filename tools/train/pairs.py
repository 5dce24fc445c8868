"""Trains vectors that put a task near the entities that such tasks depend on.

usage: pairs.py MEANING_BIN MODELS_DIR PAIRS_TSV...

It writes MODELS_DIR/pairs.bin from all projects, and MODELS_DIR/foldN/pairs.bin from those outside
fold N. A task and an entity are each the normalised sum of their keys' rows. A batch comes from one
project, so a task learns to tell its dependencies from other code of the same project, and not
one project from another.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

import table

DIMENSIONS = 48
KEYS = 60_000
ROLES = 4  # A word's key is its term plus its role; see internal/retrieve/pairs.go.
BATCH = 192
EPOCHS = 2
SHARPNESS = 8.0
LEARNING_RATE = 0.025
# A key from fewer projects would only memorise them.
MIN_PROJECTS = 3

Keys = tuple[int, ...]


@dataclass
class Task:
    project: int
    fold: int
    keys: Keys
    dependencies: list[Keys]


@dataclass
class Batch:
    rows: NDArray[np.int64]  # of the table
    tasks: sparse.csr_matrix  # by position in rows
    entities: sparse.csr_matrix
    wanted: table.Floats  # each task's distribution over the entities


def read_tasks(paths: tuple[Path, ...]) -> list[Task]:
    tasks = []
    for number, path in enumerate(paths):
        for line in path.read_text().splitlines():
            about, keys, *used = (tuple(map(int, field.split())) for field in line.split("\t"))
            if keys and used:
                # Each file numbers its projects from 0.
                tasks.append(Task(about[0] * len(paths) + number, about[1], keys, used))
    return tasks


def choose_keys(tasks: list[Task]) -> list[int]:
    by_project: dict[int, set[int]] = defaultdict(set)
    for task in tasks:
        by_project[task.project].update(task.keys, *task.dependencies)
    projects = Counter(key for keys in by_project.values() for key in sorted(keys))
    return [key for key, count in projects.most_common(KEYS) if count >= MIN_PROJECTS]


def initial_vectors(keys: list[int], meaning: table.Table) -> table.Floats:
    """Starts each word at its meaning, so that a rare one is near its synonyms from the outset."""
    known = {int(term): row for row, term in enumerate(meaning.terms)}
    start = meaning.vectors[:, -DIMENSIONS:]
    start = start / np.linalg.norm(start, axis=1).mean()
    vectors = np.random.default_rng(0).normal(0, 0.01, (len(keys), DIMENSIONS)).astype(np.float32)
    for row, key in enumerate(keys):
        for role, scale in zip(range(ROLES), (0.6, 1.0, 1.0, 0.3), strict=True):
            if key - role in known:
                vectors[row] = scale * start[known[key - role]]
    return vectors


def make_batch(tasks: list[Task], row_of: dict[int, int]) -> Batch:
    entities = {keys: i for i, keys in enumerate({k: 0 for t in tasks for k in t.dependencies})}
    wanted = np.zeros((len(tasks), len(entities)), np.float32)
    for i, task in enumerate(tasks):
        wanted[i, [entities[keys] for keys in task.dependencies]] = 1
    bags = [
        [row_of[k] for k in keys if k in row_of] for keys in [*(t.keys for t in tasks), *entities]
    ]
    rows, columns = np.unique([row for bag in bags for row in bag], return_inverse=True)
    ends = np.cumsum([0, *map(len, bags)])
    matrix = sparse.csr_matrix((np.ones(ends[-1], np.float32), columns, ends))
    wanted /= wanted.sum(axis=1, keepdims=True)
    return Batch(rows, matrix[: len(tasks)], matrix[len(tasks) :], wanted)


def make_batches(tasks: list[Task], keys: list[int]) -> list[Batch]:
    row_of = {key: row for row, key in enumerate(keys)}
    by_project: dict[int, list[Task]] = defaultdict(list)
    for task in tasks:
        by_project[task.project].append(task)
    # Tasks come in file order, so a batch's wrong answers are from nearby code, as a pool's are.
    return [
        make_batch(own[start : start + BATCH], row_of)
        for own in by_project.values()
        for start in range(0, len(own) - BATCH // 8, BATCH)
    ]


def through_normalising(gradient: table.Floats, sums: table.Floats) -> table.Floats:
    lengths = np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-3)
    units = sums / lengths
    return np.asarray((gradient - units * (gradient * units).sum(axis=1, keepdims=True)) / lengths)


def loss_and_gradient(batch: Batch, vectors: table.Floats) -> tuple[float, table.Floats]:
    rows = vectors[batch.rows]
    task_sums, entity_sums = batch.tasks @ rows, batch.entities @ rows
    tasks, entities = table.unit(task_sums), table.unit(entity_sums)
    chances = np.exp(SHARPNESS * (tasks @ entities.T - 1))
    chances /= chances.sum(axis=1, keepdims=True)
    error = SHARPNESS * (chances - batch.wanted)
    gradient = batch.tasks.T @ through_normalising(error @ entities, task_sums)
    gradient += batch.entities.T @ through_normalising(error.T @ tasks, entity_sums)
    return float(-(batch.wanted * np.log(chances)).sum(axis=1).mean()), gradient


def train(tasks: list[Task], unseen: list[Task], meaning: table.Table) -> table.Table:
    keys = choose_keys(tasks)
    vectors = initial_vectors(keys, meaning)
    batches, checks = make_batches(tasks, keys), make_batches(unseen, keys)[::4]
    # Adagrad, with a head start that keeps rare words near their meaning.
    squares = np.full((len(keys), 1), 0.3, np.float32)
    for epoch in range(EPOCHS + 1):
        if checks:
            loss = np.mean([loss_and_gradient(batch, vectors)[0] for batch in checks])
            print(f"after {epoch} epochs, loss on the other fold: {loss:.3f}", flush=True)
        for i in np.random.default_rng(epoch).permutation(len(batches) * (epoch < EPOCHS)):
            rows, gradient = batches[i].rows, loss_and_gradient(batches[i], vectors)[1]
            squares[rows] += np.square(gradient).mean(axis=1, keepdims=True)
            vectors[rows] -= LEARNING_RATE * gradient / np.sqrt(squares[rows])
    return table.Table(np.array(keys, np.uint32), np.ones(len(keys), np.float32), vectors)


def main(meaning_path: Path, models: Path, *pairs: Path) -> None:
    tasks, meaning = read_tasks(pairs), table.read(meaning_path)
    print(len(tasks), "tasks")
    for fold in (0, 1):
        (models / f"fold{fold}").mkdir(parents=True, exist_ok=True)
        seen, unseen = [t for t in tasks if t.fold != fold], [t for t in tasks if t.fold == fold]
        table.write(models / f"fold{fold}" / "pairs.bin", train(seen, unseen, meaning))
    table.write(models / "pairs.bin", train(tasks, [], meaning))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
