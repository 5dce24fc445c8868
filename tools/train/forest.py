"""Trains a forest with LightGBM, and packs it as internal/forest specifies.

usage: forest.py RECIPE ROWS OUT_BIN [--drop SIGNAL...] [--check FILE] [--calibration FILE]
"""

import argparse
import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np

from calibration import calibration
from table import Floats

CROSS_FILE_BONUS = 0.7


@dataclass(frozen=True)
class Recipe:
    model: str
    trees: int
    leaves: int
    rate: float
    signal_share: float = 0.5
    shrinkage: float = 20
    # Recall is averaged over tasks, so a task's dependencies count as this many at most.
    most_dependencies: int = 8
    # Whether its wrong candidates are discounted alike.
    discounts_wrong: bool = True


RECIPES = {
    # The first forest scores every candidate, so it is kept small.
    "first": Recipe("first", 150, 48, 0.15),
    "final": Recipe("final", 400, 64, 0.06),
    # There are far fewer applications than packages, and small trees learn less of any one.
    "change-final": Recipe("final", 600, 24, 0.07, 0.15, 100, 3, discounts_wrong=False),
}


class Rows:
    """What tools/mine wrote: columns about each candidate, up to its label, and then signals."""

    def __init__(self, *paths: Path) -> None:
        parts = []
        for path in paths:
            with path.open("rb") as file:
                self.columns = file.readline().decode().split()
                parts.append(np.fromfile(file, "<f4").reshape(-1, len(self.columns)))
        self.values = np.concatenate(parts) if len(parts) > 1 else parts[0]
        self.signals = self.columns[self.columns.index("label") + 1 :]

    def __getitem__(self, column: str) -> Floats:
        return self.values[:, self.columns.index(column)]

    def inputs(self, rows: Any, signals: list[str]) -> Floats:
        return self.values[np.ix_(rows, [self.columns.index(name) for name in signals])]

    def picks(self, chosen: Any, scores: Floats, limit: int = 15) -> tuple[Any, Any]:
        """Returns where among the chosen rows each task's best are, and their tasks from 0."""
        projects, own = (self[column][chosen].astype(np.int64) for column in ("project", "task"))
        tasks = projects << 20 | own
        order = np.lexsort((-scores, tasks))
        _, starts, task_of = np.unique(tasks[order], return_index=True, return_inverse=True)
        is_picked = np.arange(len(order)) - starts[task_of] < limit
        return order[is_picked], task_of[is_picked]


def recall_at_15(rows: Rows, chosen: Any, scores: Floats) -> float:
    picked, task_of = rows.picks(chosen, scores)
    shares = rows["label"][chosen[picked]] / rows["dependencies"][chosen[picked]]
    return float(np.minimum(np.bincount(task_of, shares), 1).mean())


def rounded_down(threshold: float) -> float:
    """Returns the float32 that splits float32 inputs just as the float64 threshold does."""
    rounded = np.float32(threshold)
    return float(rounded if float(rounded) <= threshold else np.nextafter(rounded, -np.inf))


def pack(booster: lightgbm.Booster, stage: str, signals: list[str]) -> bytes:
    roots: list[int] = []
    nodes: list[bytes] = []
    for tree in booster.dump_model()["tree_info"]:
        roots.append(len(nodes))
        queue = [tree["tree_structure"]]
        for node in queue:
            if "leaf_value" in node:
                nodes.append(struct.pack("<fII", node["leaf_value"], 0, 0))
            else:
                threshold, child = rounded_down(node["threshold"]), roots[-1] + len(queue)
                nodes.append(struct.pack("<fII", threshold, node["split_feature"], child))
                queue += [node["left_child"], node["right_child"]]
    head = f"FLF2 {stage}\n{' '.join(signals)}\n".encode()
    return head + struct.pack(f"<{1 + len(roots)}I", len(roots), *roots) + b"".join(nodes)


def train(rows: Rows, recipe: Recipe, signals: list[str]) -> lightgbm.Booster:
    seen = np.flatnonzero(rows["heldOut"] == 0)
    discounts = np.minimum(1, recipe.most_dependencies / rows["dependencies"])
    weights = rows["weight"] * np.where(recipe.discounts_wrong | (rows["label"] > 0), discounts, 1)
    if recipe.model == "final":
        # Whoever writes a function sees its file, so a find elsewhere is worth more.
        weights *= 1 + CROSS_FILE_BONUS * rows["label"] * rows["crossFile"]
    return boost(recipe, rows.inputs(seen, signals), rows["label"][seen], weights[seen])


def boost(
    recipe: Recipe,
    inputs: Floats,
    labels: Floats,
    weights: Floats,
    settings: dict[str, Any] | None = None,
) -> lightgbm.Booster:
    parameters = {
        "objective": "binary",
        "num_leaves": recipe.leaves,
        "learning_rate": recipe.rate,
        "max_depth": 10,
        "max_bin": 63,
        "min_sum_hessian_in_leaf": 5,
        "lambda_l2": recipe.shrinkage,
        "feature_fraction": recipe.signal_share,
        "use_missing": False,
        "deterministic": True,
        "force_col_wise": True,
        "seed": 1,
        "verbose": -1,
        **(settings or {}),
    }
    return lightgbm.train(
        parameters, lightgbm.Dataset(inputs, labels, weight=weights), recipe.trees
    )


def print_gains(booster: lightgbm.Booster, signals: list[str]) -> None:
    gains = booster.feature_importance("gain")
    print(*(f"{signals[i]} {gains[i] / gains.sum():.2%}" for i in np.argsort(-gains)), sep=", ")


def report(rows: Rows, held_out: Any, scores: Floats) -> None:
    tasks = len(np.unique(rows["project"] * 1e4 + rows["task"]))
    print(f"{tasks} tasks; DR@15 on held-out projects {recall_at_15(rows, held_out, scores):.4f}")
    for column in ("language", "form", "source", "varied"):
        groups = [rows[column][held_out] == value for value in np.unique(rows[column][held_out])]
        print(column, *(f"{recall_at_15(rows, held_out[g], scores[g]):.3f}" for g in groups))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", choices=RECIPES)
    parser.add_argument("rows", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--drop", nargs="*", default=[], help="signals to train without")
    parser.add_argument("--check", type=Path, help="write some rows with LightGBM's scores here")
    parser.add_argument("--calibration", type=Path, help="write the scores' calibration here")
    args = parser.parse_args()

    rows = Rows(args.rows)
    signals = [name for name in rows.signals if name not in args.drop]
    booster = train(rows, RECIPES[args.recipe], signals)
    args.out.write_bytes(pack(booster, RECIPES[args.recipe].model, signals))
    held_out = np.flatnonzero(rows["heldOut"] == 1)
    scores = booster.predict(rows.inputs(held_out, signals), raw_score=True)
    report(rows, held_out, scores)
    print_gains(booster, signals)
    if args.calibration:
        picked, _ = rows.picks(held_out, scores)
        forms, labels = rows["taskForm"][held_out[picked]], rows["label"][held_out[picked]]
        args.calibration.write_bytes(calibration(forms, scores[picked], labels))
    if args.check:
        sample = rows.inputs(np.linspace(0, len(rows.values) - 1, 40, dtype=int), signals)
        scores = booster.predict(sample, raw_score=True)
        check = {"signals": signals, "rows": sample.tolist(), "scores": scores.tolist()}
        args.check.write_text(json.dumps(check, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
