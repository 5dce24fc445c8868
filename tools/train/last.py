"""Trains the two models that follow the final forest, on projects that it never saw.

usage: last.py ROWS OUT_DIR [--calibration-only]

It writes calibration.bin, a slope and an offset for each taskForm, and related.bin, a forest that
tells a project's own doc comments from those of other projects.
"""

import argparse
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from scipy.special import expit

from forest import Rows, pack

TASK_FORMS = 4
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


def fit_line(odds: Any, labels: Any) -> Any:
    """Returns the slope and the offset of a logistic regression, by Newton's method."""
    inputs, line = np.stack([odds, np.ones(len(odds))], axis=1), np.zeros(2)
    for _ in range(20):
        chances = expit(inputs @ line)
        curvature = (inputs.T * chances * (1 - chances)) @ inputs
        line += np.linalg.solve(curvature, inputs.T @ (labels - chances))
    return line


def calibration(rows: Rows) -> bytes:
    lines = []
    for form in range(TASK_FORMS):
        own = (rows["stray"] == 0) & (rows["taskForm"] == form)
        lines.append(fit_line(rows["finalOdds"][own], rows["label"][own]))
        print(f"taskForm {form}: {own.sum()} picks, slope and offset {lines[-1].round(3)}")
    return np.array(lines, "<f4").tobytes()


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--calibration-only", action="store_true")
    args = parser.parse_args()
    rows = Rows(args.rows)
    (args.out / "calibration.bin").write_bytes(calibration(rows))
    if not args.calibration_only:
        (args.out / "related.bin").write_bytes(related(rows))


if __name__ == "__main__":
    main()
