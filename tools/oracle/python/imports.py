"""Judges import lines with Python's own path finder, and runs none of the project's code.

Usage: imports.py PROJECT_DIR. It reads a JSON list of {"file", "text", "home"} and prints a list
with the reason why each line fails, or "". A line must bind what the file `home` defines.
"""

import ast
import functools
import json
import sys
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path

MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")
PROJECT = Path(sys.argv[1]).resolve()


@functools.cache
def installed() -> list[Path]:
    """Returns the folders that are on the path once every package of the project is installed."""
    homes = sorted(
        {PROJECT, *(marker.parent for name in MARKERS for marker in PROJECT.rglob(name))}
    )
    return [root for home in homes for root in (home / "src", home) if root.is_dir()]


def search_path(file: Path) -> list[Path]:
    """Puts first the file's own project, and the folder of its top package or of the script."""
    packages = [
        folder
        for folder in file.parents
        if (folder / "__init__.py").exists() and PROJECT in folder.parents
    ]
    own = [root for root in reversed(installed()) if root in file.parents]
    return [*own, packages[-1].parent if packages else file.parent, *installed()]


def find(parts: list[str], folders: list[Path]) -> tuple[Path | None, list[Path]]:
    """Returns a module's source, which a namespace package lacks, and its submodules' folders."""
    source = folders[0] / "__init__.py" if folders else None
    for part in parts:
        spec = PathFinder.find_spec(part, [str(folder) for folder in folders])
        if spec is None:
            raise ImportError(f"no module named {part}")
        source = Path(spec.origin) if spec.origin else None
        # A namespace package's own list asks sys.modules for its parent, which was never imported.
        is_package = spec.submodule_search_locations is not None
        folders = (
            [source.parent] if source and is_package else [f / part for f in folders if is_package]
        )
    return source if source and source.exists() else None, folders


def module_of(file: Path, statement: ast.ImportFrom) -> tuple[Path | None, list[Path]]:
    parts = statement.module.split(".") if statement.module else []
    if statement.level == 0:
        return find(parts, search_path(file))
    package = file.parents[statement.level - 1]
    if not any(root in package.parents for root in search_path(file) if root in file.parents):
        raise ImportError("relative import beyond the top-level package")
    return find(parts, [package])


def run_on_import(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        test = ast.unparse(child.test) if isinstance(child, ast.If) else ""
        if isinstance(child, ast.If) and (
            test.endswith("TYPE_CHECKING") or test == "__name__ == '__main__'"
        ):
            yield from run_on_import(ast.Module(child.orelse, []))
            continue
        yield child
        if not isinstance(
            child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda
        ):
            yield from run_on_import(child)


@functools.cache
def nodes_of(source: Path) -> list[ast.AST]:
    return list(run_on_import(ast.parse(source.read_bytes())))


def is_exported(source: Path, name: str) -> bool:
    lists = [
        node.value
        for node in nodes_of(source)
        if isinstance(node, ast.Assign | ast.AugAssign) and ast.unparse(node).startswith("__all__ ")
    ]
    if not lists or not all(isinstance(value, ast.List | ast.Tuple) for value in lists):
        return not name.startswith("_")
    return any(name in ast.literal_eval(value) for value in lists)


def origins(
    module: tuple[Path | None, list[Path]], name: str, seen: set[tuple[Path, str]]
) -> Iterator[Path | None]:
    """Yields each file that may define what the module has under the name."""
    source, folders = module
    if source and (source, name) not in seen:
        seen.add((source, name))
        for node in nodes_of(source):
            is_stored = (
                isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id == name
            )
            if (
                is_stored
                or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
                and node.name == name
            ):
                yield source
            elif isinstance(node, ast.ImportFrom):
                yield from passed_on(source, node, name, seen)
    if folders and PathFinder.find_spec(name, [str(folder) for folder in folders]):
        yield find([name], folders)[0]


def passed_on(
    source: Path, node: ast.ImportFrom, name: str, seen: set[tuple[Path, str]]
) -> Iterator[Path | None]:
    for alias in node.names:
        if (alias.asname or alias.name) not in (name, "*"):
            continue
        try:
            module = module_of(source, node)
        except ImportError:
            continue
        if alias.name != "*":
            yield from origins(module, alias.name, seen)
        elif module[0] and is_exported(module[0], name):
            yield from origins(module, name, seen)


def judge(file: Path, text: str, home: Path) -> str:
    try:
        statement = ast.parse(text).body[0]
        if isinstance(statement, ast.ImportFrom):
            found = list(origins(module_of(file, statement), statement.names[0].name, set()))
        elif isinstance(statement, ast.Import):
            found = [find(statement.names[0].name.split("."), search_path(file))[0]]
        else:
            return "this is no import"
    except (ImportError, SyntaxError) as error:
        return repr(error)
    return "" if home in found else f"it binds {[str(each) for each in found]}"


def main() -> None:
    lines = json.load(sys.stdin)
    json.dump(
        [judge(PROJECT / line["file"], line["text"], PROJECT / line["home"]) for line in lines],
        sys.stdout,
    )


if __name__ == "__main__":
    main()
