"""The source trees that are measured, and the questions asked of them."""

import os
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
WORK = Path(
    os.environ.get("FEATLENS_WORK")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "featlens-work"
).absolute()

# What an edit appends to a file of each kind.
ADDED_FUNCTION = {
    ".py": "\n\ndef added_by_the_benchmark(value):\n    return value\n",
    ".go": "\nfunc addedByTheBenchmark(value int) int { return value }\n",
    ".ts": "\nexport function addedByTheBenchmark(value: number) { return value }\n",
}
SOURCE_SUFFIXES = (".py", ".go", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".java")
PROJECT_FILES = ("go.mod", "package.json", "tsconfig.json", "pom.xml")


@dataclass(frozen=True)
class Question:
    """A function that exists, and what it should do."""

    path: str
    function: str
    requirement: str


@dataclass(frozen=True)
class Workload:
    """Source files by their paths in the tree to measure. The first question's file is edited."""

    name: str
    files: dict[str, Path]
    questions: list[Question]

    @property
    def lines(self) -> int:
        """The lines of source in the tree."""
        sources = (file for file in self.files.values() if file.suffix in SOURCE_SUFFIXES)
        return sum(file.read_bytes().count(b"\n") for file in sources)


@dataclass(frozen=True)
class Project:
    """One language's files in a folder that tools/corpus/fetch.py makes."""

    folder: str
    suffix: str
    questions: list[Question]


PROJECTS = {
    "boto": Project("deveval/Internet/boto", ".py", [
        Question("boto/s3/bucket.py", "Bucket.get_key", "Check that a key exists, and return it."),
        Question("boto/sqs/queue.py", "Queue.write", "Add a message to the queue."),
        Question("boto/utils.py", "fetch_file", "Fetch a file from S3 or over HTTP."),
    ]),
    "twilio": Project("deveval/Communications/twilio-fatisar", ".py", [
        Question("twilio/base/version.py", "Version.fetch", "Fetch one resource and parse it."),
        Question("twilio/jwt/__init__.py", "Jwt.to_jwt", "Encode and sign the token."),
        Question("twilio/request_validator.py", "RequestValidator.validate", "Check a signature."),
    ]),
    "go-redis": Project("train/go/go-redis", ".go", [
        Question("pubsub.go", "PubSub.Subscribe", "Subscribe the client to the channels."),
        Question("internal/pool/pool.go", "ConnPool.Get", "Take an idle connection or dial one."),
        Question("osscluster.go", "ClusterClient.process", "Send a command to its slot's node."),
    ]),
    "effect": Project("heldout/typescript/effect", ".ts", [
        Question("src/Cron.ts", "next", "Find the next date that matches the schedule."),
        Question("src/Duration.ts", "format", "Write a duration for people to read."),
        Question("src/Cache.ts", "invalidateAll", "Drop every entry of the cache."),
    ]),
}  # fmt: skip


def fetch(*arguments: str | Path) -> None:
    """Run the corpus tool, which leaves alone what is there already."""
    command = [sys.executable, CHECKOUT / "tools/corpus/fetch.py", *arguments]
    subprocess.run(command, check=True, stdout=sys.stderr)


def list_files(folder: Path, suffixes: tuple[str, ...], prefix: str = "") -> dict[str, Path]:
    """Return the sources, and the files that say how their imports resolve."""
    return {
        prefix + file.relative_to(folder).as_posix(): file
        for file in sorted(folder.rglob("*"))
        if (file.suffix in suffixes or file.name in PROJECT_FILES) and file.is_file()
    }


def project(name: str) -> Workload:
    """Return one of PROJECTS."""
    chosen = PROJECTS[name]
    corpus = chosen.folder.partition("/")[0]
    pins = [Path(__file__).with_name("releases.tsv")] if corpus == "deveval" else []
    fetch(corpus, *pins, "--only", name)
    return Workload(name, list_files(WORK / chosen.folder, (chosen.suffix,)), chosen.questions)


def tenfold(base: Workload) -> Workload:
    """Add Python packages of the training corpus, by name, up to ten times the base's lines."""
    fetch("train", "--language", "python")
    files, room = dict(base.files), 9 * base.lines
    for folder in sorted((WORK / "train/python").iterdir()):
        package = Workload(folder.name, list_files(folder, (".py",), f"others/{folder.name}/"), [])
        if (lines := package.lines) <= room:
            files |= package.files
            room -= lines
    return Workload(f"{base.name} and others", files, base.questions)


def whole_corpus() -> Workload:
    """Return the training corpus as one tree, with a question in each language."""
    fetch("train")
    in_go = PROJECTS["go-redis"].questions[0]
    questions = [
        Question("python/rich/rich/markup.py", "render", "Turn console markup into styled text."),
        replace(in_go, path=f"go/go-redis/{in_go.path}"),
        Question("javascript/express/lib/view.js", "View.lookup", "Find a view's file by name."),
        Question("java/jsoup/org/jsoup/nodes/Node.java", "Node.absUrl", "Resolve a link's URL."),
    ]
    return Workload("training corpus", list_files(WORK / "train", SOURCE_SUFFIXES), questions)
