"""Unpack registry archives as plain, writable files."""

import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath


class FetchError(Exception):
    """One package could not be had; the others are unaffected."""


def unpack(
    archive: Path, into: Path, keep: Callable[[PurePosixPath], bool] = lambda _: True
) -> None:
    """Write the archive's regular files that `keep` accepts under `into`.

    Links, devices and permissions are never restored, so no member can redirect a later one.
    """
    try:
        for name, content in _regular_files(archive):
            path = PurePosixPath(name)
            if path.is_absolute() or ".." in path.parts:
                raise FetchError(f"{archive.name} has a member outside its own folder: {name}")
            if keep(path):
                target = into / path
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content())
    except (tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
        raise FetchError(f"{archive.name} is not a readable archive: {error}") from error


def _regular_files(archive: Path) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """Yield names with lazy contents, which are valid until the next item."""
    if archive.suffix in {".zip", ".whl", ".jar"}:
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield entry.filename, zipfile.Path(zipped, entry.filename).read_bytes
        return
    with tarfile.open(archive) as tarred:
        for member in tarred:
            if member.isreg() and (stream := tarred.extractfile(member)):
                yield member.name, stream.read
