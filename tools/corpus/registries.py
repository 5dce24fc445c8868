"""Download pinned packages with each registry's own client, running none of their code."""

import json
import os
import re
import subprocess
import sys
import venv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from archives import FetchError

CLIENT_TIMEOUT_SECONDS = 600


@dataclass(frozen=True)
class Pin:
    """One release of one package."""

    package: str
    version: str


Downloads = dict[Pin, Path | FetchError]


def canonical(name: str) -> str:
    """Return the form in which PyPI compares names."""
    return re.sub(r"[-_.]+", "-", name).lower()


def source_distribution(pin: Pin, scratch: Path) -> Path:
    """Return the folder into which pip unpacked the pin's source distribution.

    pip insists on building metadata, which is slow and often broken for old releases. In an
    empty environment that step fails at once for want of a build backend, and --no-clean keeps
    the sources.
    """
    venv.create(scratch / "empty", symlinks=True)
    builds = scratch / "builds"
    builds.mkdir()
    command = [sys.executable, "-m", "pip", "--python", str(scratch / "empty"), "download"]
    command += ["--no-deps", "--no-binary=:all:", "--no-build-isolation", "--no-clean"]
    command += ["--ignore-requires-python", f"{pin.package}=={pin.version}"]
    result = _run(command, scratch, TMPDIR=str(builds))
    for folder in builds.glob("pip-download-*/*"):
        if any(folder.iterdir()):
            return folder
    raise _failure(result)


def wheels(pins: Sequence[Pin], scratch: Path) -> Downloads:
    """Download wheels in one run of pip, whose start-up costs more than a download."""
    command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
    command += ["--ignore-requires-python"]
    downloads: Downloads = {}
    wanted = {canonical(pin.package): pin for pin in pins}
    while wanted:
        result = _run(command + [f"{p.package}=={p.version}" for p in wanted.values()], scratch)
        if result.returncode == 0:
            saved = {canonical(path.name.split("-")[0]): path for path in scratch.glob("*.whl")}
            return downloads | {pin: saved[name] for name, pin in wanted.items()}
        # pip stops at the first package it can't get, and saves none of the others.
        named = [canonical(name) for name in re.findall(r"([\w.-]+)==", result.stderr)]
        culprits = [name for name in named if name in wanted][:1] or list(wanted)
        for name in culprits:
            downloads[wanted.pop(name)] = _failure(result)
    return downloads


def go_modules(pins: Sequence[Pin], scratch: Path) -> Downloads:
    """Download module zips into Go's module cache."""
    downloads: Downloads = {}
    for pin in pins:
        result = _run(["go", "mod", "download", "-json", f"{pin.package}@{pin.version}"], scratch)
        answer = json.loads(result.stdout or "{}")
        if "Error" in answer:
            downloads[pin] = FetchError(answer["Error"])
        else:
            downloads[pin] = Path(answer["Zip"]) if "Zip" in answer else _failure(result)
    return downloads


def npm_packages(pins: Sequence[Pin], scratch: Path) -> Downloads:
    """Download package tarballs, one run each because npm stops at the first failure."""
    downloads: Downloads = {}
    for pin in pins:
        spec = f"{pin.package}@{pin.version}"
        result = _run(["npm", "pack", "--ignore-scripts", "--loglevel=error", spec], scratch)
        downloads[pin] = _failure(result) if result.returncode else scratch / result.stdout.strip()
    return downloads


def crates(pins: Sequence[Pin], scratch: Path) -> Downloads:
    """Download crates into Cargo's cache, which "cargo info" does to read their manifests."""
    cache = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo")) / "registry" / "cache"
    downloads: Downloads = {}
    for pin in pins:
        result = _run(["cargo", "info", "--quiet", f"{pin.package}@{pin.version}"], scratch)
        archive = next(cache.glob(f"*/{pin.package}-{pin.version}.crate"), None)
        downloads[pin] = archive or _failure(result)
    return downloads


def source_jars(pins: Sequence[Pin], scratch: Path) -> Downloads:
    """Download source jars in one run of Maven, with a module each so that they fail apart."""
    for number, pin in enumerate(pins):
        _write_pom(scratch / f"m{number}", _copy_sources_step(pin))
    modules = "".join(f"<module>m{number}</module>" for number in range(len(pins)))
    _write_pom(scratch, f"<modules>{modules}</modules>")
    command = ["mvn", "--batch-mode", "--quiet", "--fail-at-end", "--threads=4", "validate"]
    result = _run(command, scratch)
    downloads: Downloads = {}
    for number, pin in enumerate(pins):
        jar = next((scratch / f"m{number}").glob("*.jar"), None)
        own_error = re.search(rf"on project m{number}: (.*)", result.stdout)
        downloads[pin] = jar or (FetchError(own_error[1]) if own_error else _failure(result))
    return downloads


def _copy_sources_step(pin: Pin) -> str:
    # Named on the command line, the goal would run in the first module only.
    return (
        "<build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId>"
        "<version>3.6.1</version><executions><execution><phase>validate</phase>"
        "<goals><goal>copy</goal></goals><configuration><outputDirectory>.</outputDirectory>"
        f"<artifactItems><artifactItem>{_coordinates(pin)}<classifier>sources</classifier>"
        "</artifactItem></artifactItems></configuration></execution></executions>"
        "</plugin></plugins></build>"
    )


def _coordinates(pin: Pin) -> str:
    group, _, artifact = pin.package.partition(":")
    return (
        f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId>"
        f"<version>{pin.version}</version>"
    )


def _write_pom(folder: Path, body: str) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "pom.xml").write_text(
        f"<project><modelVersion>4.0.0</modelVersion><groupId>corpus</groupId>"
        f"<artifactId>{folder.name}</artifactId><version>0</version><packaging>pom</packaging>"
        f"{body}</project>"
    )


def _run(command: list[str], folder: Path, **environment: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
            timeout=CLIENT_TIMEOUT_SECONDS,
        )
    except FileNotFoundError as error:
        raise FetchError(f"{command[0]} is not on PATH; install it and run again") from error
    except subprocess.TimeoutExpired as error:
        raise FetchError(f"{command[0]} gave no answer in time; run again") from error


def _failure(result: subprocess.CompletedProcess[str]) -> FetchError:
    lines = (result.stderr + result.stdout).splitlines()
    errors = (line.strip()[:300] for line in lines if "error" in line.lower())
    return FetchError(next(errors, f"{result.args[0]} exited with status {result.returncode}"))
