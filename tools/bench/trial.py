"""Time whole processes, each program on its own copy of a tree."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from contenders import Command, Contender
from workloads import ADDED_FUNCTION, Question, Workload

MEGABYTE = 1e6


class TrialError(Exception):
    """A program failed or gave no answer, so its time would mean nothing."""


@dataclass
class Samples:
    """What one program took on one tree, in seconds and megabytes."""

    index: list[float] = field(default_factory=list)
    query: list[float] = field(default_factory=list)
    edit: list[float] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)
    disk: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Run:
    """A process that succeeded."""

    seconds: float
    megabytes: float
    output: str


class Trial:
    """One program, and a copy of a workload with its history, or else with one commit."""

    def __init__(self, who: Contender, what: Workload, folder: Path, processor_time: bool) -> None:
        self.contender, self.workload, self.processor_time = who, what, processor_time
        self.samples = Samples()
        self.tree = folder / "tree"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), **who.env}
        for name, source in what.files.items():
            (self.tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source, self.tree / name, follow_symlinks=False)
        if what.history:
            self.copy_history(what.history)
        else:
            self.commit()

    def copy_history(self, history: Path) -> None:
        """Give the tree another's commits. Their objects never change, so they are shared."""
        shutil.copytree(history, self.tree / ".git", ignore=shutil.ignore_patterns("objects"))
        (self.tree / ".git/objects").symlink_to(history / "objects")
        # Git would otherwise take every copied file for one that may have changed.
        self.run(["git", "update-index", "-q", "--ignore-missing", "--refresh"])

    def commit(self) -> None:
        """Make the tree a repository."""
        git: Command = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com"]
        # Left to itself, git would pack the objects in the background during the measurements.
        git += ["-c", "gc.auto=0", "-c", "core.looseCompression=0"]
        for arguments in (["init"], ["add", "--all"], ["commit", "--quiet", "--message=files"]):
            self.run([*git, *arguments])

    def run(self, command: Command, typed: str = "") -> Run:
        """Run a command to its end. The peak is that of the largest process among its own."""
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            start = time.perf_counter()
            process = subprocess.Popen(
                command,
                cwd=self.tree,
                env=self.env,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
            )
            assert process.stdin
            with process.stdin:
                process.stdin.write(typed.encode())
            _, status, usage = os.wait4(process.pid, 0)
            elapsed = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            log.seek(0)
            output = log.read()
        if process.returncode != 0:
            words = shlex.join(map(str, command))
            raise TrialError(f"{words} exited with {process.returncode}:\n{output[-2000:]}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        seconds = usage.ru_utime + usage.ru_stime if self.processor_time else elapsed
        return Run(seconds, peak / MEGABYTE, output)

    def ask(self, question: Question) -> float:
        """Return the time of an answer, which must name a file of the question's language."""
        run = self.run(self.contender.ask(question))
        if Path(question.path).suffix not in run.output:
            raise TrialError(f"{self.contender.name} found nothing for {question}:\n{run.output}")
        return run.seconds

    def measure_index(self) -> None:
        """Build the index from nothing."""
        cache = self.tree / self.contender.cache
        if cache.exists():
            shutil.rmtree(cache)
        run = self.run(self.contender.index)
        size = sum(file.stat().st_size for file in cache.rglob("*") if file.is_file())
        if size == 0:
            raise TrialError(f"{self.contender.name} left no index in {self.contender.cache}")
        self.samples.index.append(run.seconds)
        self.samples.memory.append(run.megabytes)
        self.samples.disk.append(size / MEGABYTE)

    def measure_queries(self) -> None:
        """Ask every question of a warm index."""
        self.samples.query += map(self.ask, self.workload.questions)

    @contextmanager
    def edited(self, path: str) -> Iterator[None]:
        """Add a function to a file, and then put the file back."""
        file = self.tree / path
        original = file.read_bytes()
        file.write_bytes(original + ADDED_FUNCTION[file.suffix].encode())
        yield
        file.write_bytes(original)

    def measure_edit(self) -> None:
        """Ask about a file that has just changed."""
        question = self.workload.questions[0]
        with self.edited(question.path):
            refresh = sum(self.run(command).seconds for command in self.contender.refresh)
            self.samples.edit.append(refresh + self.ask(question))


@contextmanager
def set_up(
    entries: list[tuple[Contender, Workload]], processor_time: bool
) -> Iterator[list[Trial]]:
    """Give each entry a tree of its own for a while."""
    with tempfile.TemporaryDirectory(prefix="featlens-bench") as scratch:
        trials = [
            Trial(contender, workload, Path(scratch, str(number)), processor_time)
            for number, (contender, workload) in enumerate(entries)
        ]
        # The system would otherwise write the copies out during the measurements.
        os.sync()
        yield trials


def in_turn(trials: list[Trial], repeat: int) -> list[Trial]:
    """Reverse the order at each repeat, so that none always follows another."""
    return trials[::-1] if repeat % 2 else trials


def measure(trials: list[Trial], repeats: int) -> list[Samples]:
    """Take each step in turn for every trial, so that all meet the same load on the machine."""
    for repeat in range(repeats):
        print(f"{trials[-1].workload.name}: repeat {repeat + 1} of {repeats}", file=sys.stderr)
        for step in (Trial.measure_index, Trial.measure_queries, Trial.measure_edit):
            for trial in in_turn(trials, repeat):
                step(trial)
    return [trial.samples for trial in trials]
