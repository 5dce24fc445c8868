"""Time whole processes, each program on its own copy of a tree."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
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
    """One program, and a copy of a workload that is committed to git."""

    def __init__(self, who: Contender, what: Workload, folder: Path, processor_time: bool) -> None:
        self.contender, self.workload, self.processor_time = who, what, processor_time
        self.samples = Samples()
        self.tree = folder / "tree"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), **who.env}
        for name, source in what.files.items():
            (self.tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, self.tree / name)
        git: Command = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com"]
        # Left to itself, git would pack the objects in the background during the measurements.
        git += ["-c", "gc.auto=0", "-c", "core.looseCompression=0"]
        for arguments in (["init"], ["add", "--all"], ["commit", "--quiet", "--message=files"]):
            self.run([*git, *arguments])

    def run(self, command: Command) -> Run:
        """Run a command to its end. The peak is that of the largest process among its own."""
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            start = time.perf_counter()
            process = subprocess.Popen(
                command,
                cwd=self.tree,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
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

    def measure_edit(self) -> None:
        """Add a function to one file, ask about that file, and put the file back."""
        question = self.workload.questions[0]
        file = self.tree / question.path
        original = file.read_bytes()
        file.write_bytes(original + ADDED_FUNCTION[file.suffix].encode())
        refresh = sum(self.run(command).seconds for command in self.contender.refresh)
        self.samples.edit.append(refresh + self.ask(question))
        file.write_bytes(original)


def measure(
    entries: list[tuple[Contender, Workload]], repeats: int, processor_time: bool
) -> list[Samples]:
    """Take each step in turn for every entry, so that all meet the same load on the machine."""
    with tempfile.TemporaryDirectory(prefix="featlens-bench") as scratch:
        trials = [
            Trial(contender, workload, Path(scratch, str(number)), processor_time)
            for number, (contender, workload) in enumerate(entries)
        ]
        for repeat in range(repeats):
            print(f"{entries[-1][1].name}: repeat {repeat + 1} of {repeats}", file=sys.stderr)
            for step in (Trial.measure_index, Trial.measure_queries, Trial.measure_edit):
                for trial in reversed(trials) if repeat % 2 else trials:
                    step(trial)
    return [trial.samples for trial in trials]
