"""Find benchmark projects in a corpus, whether listed by name or vendored in a package."""

from collections.abc import Iterable
from pathlib import Path

from packages import Package
from registries import canonical
from workspace import UsageError

VENDOR_FOLDERS = {
    "vendor",
    "vendors",
    "vendored",
    "extern",
    "external",
    "externals",
    "third-party",
    "thirdparty",
    "3rdparty",
    "bundled",
    "deps",
    "packages",
    "libs",
    "node-modules",
}


def read_names(path: Path) -> set[str]:
    """Read one project a line, adding the names under which each is likely to be imported."""
    names = {canonical(name) for name in path.read_text(encoding="utf-8-sig").split()}
    if not names:
        raise UsageError(f"{path} names no project; give one name a line")
    return names | {_without_python_affix(name) for name in names}


def _without_python_affix(name: str) -> str:
    return name.removeprefix("python-").removesuffix("-python").removesuffix("-py")


def listed(packages: Iterable[Package], names: set[str]) -> list[str]:
    """Describe the packages whose own name is forbidden."""
    return [f"{p.language}/{p.name} is on the list" for p in packages if p.name in names]


def vendored(package: Package, names: set[str]) -> list[Path]:
    """Return the folders and modules of a fetched package that look like a forbidden project.

    Names such as `datasets` or `django` are common for a package's own modules, so a match
    counts only where copies are kept: inside a vendor folder, or at the top level of a wheel,
    which may install several packages.
    """
    root = package.folder
    hits = []
    for path in sorted(root.rglob("*")):
        name = canonical(path.name if path.is_dir() else path.stem).strip("-")
        parent = canonical(path.parent.name).strip("-")
        installed = package.language == "python" and path.parent == root
        if name in names and (installed or parent in VENDOR_FOLDERS):
            hits.append(path)
    return hits
