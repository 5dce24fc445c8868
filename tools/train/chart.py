"""Draws recall against the number of entities returned, a line for each method.

usage: chart.py SCORES_JSONL OUT_SVG, where the scores are from "featlens eval --json".
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

PLACES = np.arange(1, 21)
# Labels that are nearer than this, in recall, would overlap.
LABEL_GAP = 0.04


def main(scores: Path, out: Path) -> None:
    recalls = defaultdict(list)
    for line in scores.read_text(encoding="utf-8").splitlines():
        score = json.loads(line)
        if score["form"] == "full":
            ranks = np.array([d["rank"] or np.inf for d in score["dependencies"]])
            recalls[score["method"]].append((ranks[:, None] <= PLACES).mean(axis=0))
    curves = {method: np.mean(tasks, axis=0) for method, tasks in recalls.items()}

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "featlens"})
    figure, axes = plt.subplots(figsize=(7, 4), layout="constrained")
    ceiling = 1.0
    for method, curve in sorted(curves.items(), key=lambda item: -item[1][-1]):
        (drawn,) = axes.plot(PLACES, curve, linewidth=3 if method == "featlens" else 1.5)
        ceiling = min(curve[-1], ceiling - LABEL_GAP)
        axes.text(PLACES[-1] + 0.3, ceiling, method, color=drawn.get_color(), va="center")
    axes.set(xlabel="entities returned (N)", ylabel="DR@N", ylim=(0, 1), xticks=[1, 5, 10, 15, 20])
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    figure.savefig(out, metadata={"Date": None})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
