"""Fetch the pinned packages of the training and held-out lists."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import registries
import sources
from archives import FetchError, unpack
from registries import Downloads, Pin
from workspace import UsageError, publish, read_table, scratch_folder, work_folder


@dataclass(frozen=True)
class Client:
    """A registry's client, and how many packages to give it so that its start-up pays off."""

    download: Callable[[Sequence[Pin], Path], Downloads]
    batch_size: int


CLIENTS = {
    "python": Client(registries.wheels, 12),
    "go": Client(registries.go_modules, 1),
    "typescript": Client(registries.npm_packages, 1),
    "javascript": Client(registries.npm_packages, 1),
    "java": Client(registries.source_jars, 50),
    "rust": Client(registries.crates, 1),
}


@dataclass(frozen=True)
class Package:
    """One row of a list; `corpus` is train or heldout."""

    corpus: str
    language: str
    pin: Pin

    @property
    def name(self) -> str:
        """The folder's name: no host, group or major version, but an npm scope stays."""
        package = self.pin.package
        if self.language == "go":
            package = re.sub(r"[/.]v\d+$", "", package).rpartition("/")[2]
        package = package.rpartition(":")[2].removeprefix("@").replace("/", "-")
        return registries.canonical(package)

    @property
    def names(self) -> set[str]:
        """The names by which --only selects the package."""
        return {self.name, self.pin.package}

    @property
    def folder(self) -> Path:
        """Where the package is unpacked."""
        return work_folder() / self.corpus / self.language / self.name


def read_packages(corpus: str) -> list[Package]:
    """Read the list of that name beside this file."""
    path = Path(__file__).with_name(f"{corpus}.tsv")
    packages: dict[Path, Package] = {}
    for row in read_table(path, ["language", "package", "version", "licence"]):
        package = Package(corpus, row["language"], Pin(row["package"], row["version"]))
        if package.language not in CLIENTS:
            raise UsageError(f"{path}: {package.language} is not one of {', '.join(CLIENTS)}")
        if package.folder in packages:
            raise UsageError(f"{path}: two packages would unpack as {package.name}; drop one")
        packages[package.folder] = package
    return list(packages.values())


def batches(packages: Sequence[Package]) -> list[list[Package]]:
    """Group packages into the units that one call of `fetch` takes."""
    groups = []
    for language, client in CLIENTS.items():
        own = [package for package in packages if package.language == language]
        groups += [own[i : i + client.batch_size] for i in range(0, len(own), client.batch_size)]
    return groups


def fetch(batch: Sequence[Package]) -> list[str]:
    """Fetch packages of one language and return the failures."""
    failures = []
    with scratch_folder() as scratch:
        pins = [package.pin for package in batch]
        try:
            downloads = CLIENTS[batch[0].language].download(pins, scratch)
        except FetchError as error:
            downloads = dict.fromkeys(pins, error)
        for package in batch:
            try:
                install(package, downloads[package.pin])
            except FetchError as error:
                failures.append(f"{package.pin.package} {package.pin.version}: {error}")
            else:
                print(f"fetched {package.language}/{package.name}", flush=True)
    return failures


def install(package: Package, archive: Path | FetchError) -> None:
    """Put the sources from a downloaded archive in the package's folder."""
    if isinstance(archive, FetchError):
        raise archive
    with scratch_folder() as scratch:
        unpacked = scratch / "unpacked"
        unpack(archive, unpacked, partial(sources.is_wanted, package.language))
        sources.drop_minified(unpacked)
        if not sources.has_code(unpacked):
            raise FetchError(f"the release ships no {package.language} sources")
        publish(sources.package_root(package.language, unpacked), package.folder)
