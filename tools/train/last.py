"""Trains the two models that follow the final forest, on projects that it never saw.

usage: last.py ROWS OUT_DIR

It writes calibration.bin, a slope and an offset for each taskForm, and related.bin, a forest that
tells a project's own doc comments from those of other projects.
"""

import sys
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np

from calibration import calibration
from forest import Rows, pack

# Whether a higher value speaks for a requirement or against it. Real strays lie further out than
# another library's comments do, and must not wrap around to look related.
DIRECTIONS = {
    "matchMeaning": 1,
    "matchShare": 1,
    "matchWeight": 1,
    "namedScore": 1,
    "topicality": 1,
    "unknownWeight": -1,
}
FOLDS = 4


def related(rows: Rows) -> bytes:
    # Only a task's first row has these signals. A made-up requirement is in the body's own words.
    has_terms = rows["matchWeight"] + rows["unknownWeight"] > 0
    tasks = np.flatnonzero(has_terms & (rows["varied"] == 0))
    inputs, labels = rows.inputs(tasks, list(DIRECTIONS)), 1 - rows["stray"][tasks]
    parameters = {
        "objective": "binary",
        "num_leaves": 4,
        "learning_rate": 0.1,
        "monotone_constraints": list(DIRECTIONS.values()),
        "use_missing": False,
        "deterministic": True,
        "num_threads": 1,
        "verbose": -1,
    }

    def train(chosen: Any) -> lightgbm.Booster:
        return lightgbm.train(parameters, lightgbm.Dataset(inputs[chosen], labels[chosen]), 120)

    chances = np.zeros(len(tasks))
    for fold in range(FOLDS):
        is_unseen = rows["project"][tasks] % FOLDS == fold
        chances[is_unseen] = train(~is_unseen).predict(inputs[is_unseen], num_threads=1)
    own, strays = chances[labels == 1], chances[labels == 0]
    print(f"{len(own)} own and {len(strays)} stray requirements, cross-validated by project")
    for limit in (0.03, 0.1, 0.3, 0.5):
        print(f"below {limit}: own {(own < limit).mean():.3f}, stray {(strays < limit).mean():.3f}")
    return pack(train(slice(None)), "related", list(DIRECTIONS))


def main(rows_path: Path, out: Path) -> None:
    rows = Rows(rows_path)
    own, columns = rows["stray"] == 0, ("taskForm", "finalOdds", "label")
    (out / "calibration.bin").write_bytes(calibration(*(rows[name][own] for name in columns)))
    (out / "related.bin").write_bytes(related(rows))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
