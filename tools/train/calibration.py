"""Fits the lines that turn a final forest's log-odds into those of being used."""

from typing import Any

import numpy as np
from scipy.special import expit

TASK_FORMS = 4


def fit_line(odds: Any, labels: Any) -> Any:
    """Returns the slope and the offset of a logistic regression, by Newton's method."""
    inputs, line = np.stack([odds, np.ones(len(odds))], axis=1), np.zeros(2)
    for _ in range(20):
        chances = expit(inputs @ line)
        curvature = (inputs.T * chances * (1 - chances)) @ inputs
        line += np.linalg.solve(curvature, inputs.T @ (labels - chances))
    return line


def calibration(forms: Any, odds: Any, labels: Any) -> bytes:
    """Packs a line for each taskForm, from the picks of projects that the forest never saw."""
    lines = []
    for form in range(TASK_FORMS):
        own = forms == form
        lines.append(fit_line(odds[own], labels[own]))
        print(f"taskForm {form}: {own.sum()} picks, slope and offset {lines[-1].round(3)}")
    return np.array(lines, "<f4").tobytes()
