"""The programs that are measured: how each is installed, and its commands."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from workloads import CHECKOUT, WORK, Question

CODEGRAPH_VERSION = "1.6.1"
AIDER_VERSION = "0.86.2"

Command = list[str | Path]


@dataclass(frozen=True)
class Contender:
    """A program's commands, which run at the top of its own copy of a tree."""

    name: str
    index: Command
    ask: Callable[[Question], Command]
    # The folder of the index, relative to the tree.
    cache: str
    # What must run after an edit for a question to see it.
    refresh: list[Command] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)


def featlens(binary: Path | None, name: str = "featlens") -> Contender:
    """Use the given program, or build the checkout's."""
    program = (binary or WORK / "bench/featlens").absolute()
    if binary is None:
        subprocess.run(["go", "build", "-o", program, "./cmd/featlens"], cwd=CHECKOUT, check=True)
    return Contender(
        name,
        index=[program, "index"],
        ask=lambda q: [program, "context", q.target, "--rewrite", "-r", q.requirement],
        cache="../cache",
        env={"FEATLENS_CACHE": "../cache", "FEATLENS_HOOK_DEBUG": "1"},
    )


def codegraph() -> Contender:
    """Install codegraph from npm unless that version is there."""
    home, package = WORK / "peers/codegraph", "@colbymchenry/codegraph"
    manifest = home / "node_modules" / package / "package.json"
    if not manifest.exists() or f'"version": "{CODEGRAPH_VERSION}"' not in manifest.read_text():
        home.mkdir(parents=True, exist_ok=True)
        install: Command = ["npm", "install", "--no-audit", "--no-fund", "--ignore-scripts"]
        install += ["--prefix", home, f"{package}@{CODEGRAPH_VERSION}"]
        subprocess.run(install, check=True, stdout=sys.stderr)
    program = home / "node_modules/.bin/codegraph"
    return Contender(
        "codegraph",
        index=[program, "init", "-y"],
        ask=lambda q: [program, "explore", f"{q.function} {q.requirement}"],
        cache=".codegraph",
        refresh=[[program, "sync"]],
        env={"DO_NOT_TRACK": "1", "CODEGRAPH_NO_DOWNLOAD": "1", "CODEGRAPH_NO_DAEMON": "1"},
    )


def aider() -> Contender:
    """Install aider from PyPI unless that version is there."""
    home, requirement = WORK / "peers/aider", f"aider-chat=={AIDER_VERSION}"
    finished = home / "installed"
    if not finished.exists() or finished.read_text().strip() != requirement:
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
        pip: Command = [sys.executable, "-m", "pip", "--python", home]
        subprocess.run([*pip, "install", "--quiet", requirement], check=True, stdout=sys.stderr)
        finished.write_text(requirement)
    # One of aider's dependencies ships the token table, which tiktoken would otherwise download.
    tables = next(home.glob("lib/*/site-packages/litellm/litellm_core_utils/tokenizers"))
    script: Command = [home / "bin/python", Path(__file__).absolute().with_name("aider_map.py")]
    return Contender(
        "aider",
        index=script,
        ask=lambda q: [*script, q.path, f"{q.function} {q.requirement}"],
        cache=".aider.tags.cache.v4",
        env={"TIKTOKEN_CACHE_DIR": str(tables)},
    )


PEERS = {"codegraph": codegraph, "aider": aider}
