"""Decide which files of a published package are its hand-written sources."""

import re
from pathlib import Path, PurePosixPath

SCRIPT_SUFFIXES = {".js", ".jsx", ".mjs", ".cjs"}
COMPILED_FOLDERS = {"dist", "esm", "cjs", "umd", "amd", "bundles", "node_modules"}
BUNDLE_NAME = re.compile(r"[.-](min|bundle|umd|esm)\.[cm]?js$")
DECLARATION_NAME = re.compile(r"\.d\.[cm]?ts$")

# People wrap their lines; minifiers and code generators don't.
MAX_MEAN_LINE_LENGTH = 200


def package_root(language: str, unpacked: Path) -> Path:
    """Return the package's own folder, below any wrapping that its archive format adds."""
    if language == "go":
        return next(unpacked.rglob("*@v*"))
    if language in {"typescript", "javascript", "rust"}:
        return next(unpacked.iterdir())
    return unpacked


def is_wanted(language: str, member: PurePosixPath) -> bool:
    """Say from its path in the archive whether a file is source or describes the project."""
    if language == "python":
        return member.suffix in {".py", ".pyi"}
    if language == "go":
        return member.suffix == ".go" or member.name == "go.mod"
    if language == "java":
        return member.suffix == ".java"
    if language == "rust":
        return True  # Its code may include any of its files, and must compile.
    return _is_wanted_from_npm(language, PurePosixPath(*member.parts[1:]))


def _is_wanted_from_npm(language: str, path: PurePosixPath) -> bool:
    if path.parent.parts and path.parts[0] in COMPILED_FOLDERS | {"build"}:
        return False
    if path.name == "package.json" or path.match("tsconfig*.json"):
        return len(path.parts) == 1
    if "node_modules" in path.parts or BUNDLE_NAME.search(path.name):
        return False
    if language == "javascript":
        return path.suffix in SCRIPT_SUFFIXES
    # Folder names can't tell a compiler's output from its input (lib/ may be either), but
    # suffixes can. Declarations count as hand-written only under src/.
    if path.suffix in {".ts", ".tsx"} and not DECLARATION_NAME.search(path.name):
        return True
    return path.parts[:1] == ("src",) and path.suffix == ".ts"


def drop_minified(root: Path) -> None:
    """Delete the scripts whose name doesn't reveal that a program wrote them."""
    for path in [
        path for path in root.rglob("*") if path.suffix in SCRIPT_SUFFIXES and path.is_file()
    ]:
        content = path.read_bytes()
        if len(content) > MAX_MEAN_LINE_LENGTH * (content.count(b"\n") + 1):
            path.unlink()


def has_code(root: Path) -> bool:
    """Say whether anything beyond project files and declarations was kept."""
    return any(
        path.is_file()
        and path.suffix not in {".json", ".mod", ".pyi"}
        and not DECLARATION_NAME.search(path.name)
        for path in root.rglob("*")
    )
