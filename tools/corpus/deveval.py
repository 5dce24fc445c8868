"""Fetch the releases that DevEval's tasks were taken from."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import registries
from archives import FetchError, unpack
from registries import Pin
from workspace import UsageError, publish, read_table, scratch_folder, work_folder


@dataclass(frozen=True)
class Project:
    """A benchmark project, at the path by which its tasks name it."""

    path: PurePosixPath
    pin: Pin

    @property
    def names(self) -> set[str]:
        """The names by which --only selects the project."""
        return {str(self.path), self.path.name, self.pin.package}

    @property
    def folder(self) -> Path:
        """Where the project is unpacked."""
        return work_folder() / "deveval" / self.path


def read_projects(sources: Path) -> list[Project]:
    """Read the table that matches each project to a PyPI release."""
    projects = []
    for row in read_table(sources, ["project_path", "pypi", "version"]):
        path = PurePosixPath(row["project_path"])
        if path.is_absolute() or ".." in path.parts:
            raise UsageError(f"{sources}: project_path {path} must stay inside the corpus folder")
        projects.append(Project(path, Pin(row["pypi"], row["version"])))
    return projects


def fetch(project: Project) -> list[str]:
    """Fetch the source distribution, which has the tests, or else the wheel; return failures."""
    with scratch_folder() as scratch:
        try:
            tree, kind = _download(project.pin, scratch)
        except FetchError as error:
            return [f"{project.path}: {error}"]
        publish(tree, project.folder)
    print(f"fetched {project.path} ({kind})", flush=True)
    return []


def _download(pin: Pin, scratch: Path) -> tuple[Path, str]:
    try:
        return registries.source_distribution(pin, scratch), "source distribution"
    except FetchError:
        wheel = registries.wheels([pin], scratch)[pin]
    if isinstance(wheel, FetchError):
        raise wheel
    unpack(wheel, scratch / "wheel")
    return scratch / "wheel", "wheel"


def report_missing_files(tasks: Path, projects: list[Project]) -> None:
    """Print each task file that is not where the benchmark has it."""
    selected = {str(project.path) for project in projects}
    with tasks.open(encoding="utf-8-sig") as file:
        records = [json.loads(line) for line in file if line.strip()]
    paths = Counter(task["completion_path"] for task in records if task["project_path"] in selected)
    missing = Counter(
        {p: n for p, n in paths.items() if not (work_folder() / "deveval" / p).is_file()}
    )
    for path, count in sorted(missing.items()):
        print(f"no file at {path} (tasks: {count})")
    print(f"{paths.total() - missing.total()} of {paths.total()} tasks have their completion_path")
