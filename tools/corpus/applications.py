"""Clone the applications whose histories are replayed."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from workspace import publish, read_table, scratch_folder, work_folder


@dataclass(frozen=True)
class Application:
    """A git repository, pinned to a commit."""

    use: str
    language: str
    address: str
    commit: str

    @property
    def name(self) -> str:
        """Return the last part of its address."""
        return self.address.rpartition("/")[2]

    @property
    def names(self) -> set[str]:
        """Return what --only may call it."""
        return {self.name, self.use}

    @property
    def folder(self) -> Path:
        """Return where its clone goes."""
        return work_folder() / "applications" / self.use / self.language / self.name


def read_applications() -> list[Application]:
    """Read the pinned list."""
    columns = ["use", "language", "address", "commit"]
    rows = read_table(Path(__file__).with_name("applications.tsv"), columns)
    return [Application(*(row[column] for column in columns)) for row in rows]


def fetch(application: Application) -> list[str]:
    """Clone an application at its commit, and return the failures."""
    with scratch_folder() as scratch:
        clone = scratch / "clone"
        for arguments in (
            ["clone", "--quiet", "--no-checkout", "--", application.address, str(clone)],
            ["-C", str(clone), "checkout", "--quiet", "--detach", application.commit],
        ):
            done = subprocess.run(["git", *arguments], capture_output=True, text=True, check=False)
            if done.returncode:
                return [f"{application.address}: {done.stderr.strip()}"]
        publish(clone, application.folder)
    return []
