"""The work folder, in which a project is either whole or absent."""

import csv
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


class UsageError(Exception):
    """An argument or a list is wrong."""


def work_folder() -> Path:
    """Return the folder for downloads, the same one that env.sh uses."""
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("FEATLENS_WORK") or Path(cache) / "featlens-work").absolute()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a temporary folder on the corpora's file system, so that publishing is a rename."""
    parent = work_folder() / "partial"
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        yield Path(folder)


def publish(tree: Path, destination: Path) -> None:
    """Make a finished tree appear at its destination in one step."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    tree.rename(destination)


def read_table(path: Path, columns: Sequence[str]) -> list[dict[str, str]]:
    """Read a tab-separated list in which every row must fill the given columns."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for number, row in enumerate(rows, start=1):
        if empty := [column for column in columns if not row.get(column)]:
            raise UsageError(f"{path}: row {number} needs a value for {', '.join(empty)}")
    return rows
