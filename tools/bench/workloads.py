"""The source trees that are measured, and the questions asked of them."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
WORK = Path(
    os.environ.get("FEATLENS_WORK")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "featlens-work"
).absolute()

# What an edit appends to a file of each kind. It calls a name that a review must find unknown.
UNKNOWN_NAME = "missingHelper"
ADDED_FUNCTION = {
    ".py": "\n\ndef added_by_the_benchmark(value):\n    return missingHelper(value)\n",
    ".go": "\nfunc addedByTheBenchmark(value int) int { return missingHelper(value) }\n",
    ".ts": "\nexport function addedByTheBenchmark(value: number) { return missingHelper(value) }\n",
    ".rs": "\npub fn added_by_the_benchmark(value: u8) -> u8 { missingHelper(value) }\n",
    ".java": "\nclass AddedByTheBenchmark { int f(int value) { return missingHelper(value); } }\n",
}
SOURCE_SUFFIXES = (".py", ".go", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".java", ".rs")
PROJECT_FILES = ("go.mod", "package.json", "tsconfig.json", "pom.xml", "Cargo.toml")


@dataclass(frozen=True)
class Question:
    """A function that exists, and what it should do."""

    path: str
    function: str
    requirement: str
    # A line of the function, where its name alone wouldn't find it.
    line: int = 0

    @property
    def target(self) -> str:
        """The function as featlens is told of it."""
        return f"{self.path}:{self.line}" if self.line else f"{self.path}::{self.function}"


@dataclass(frozen=True)
class Workload:
    """Source files by their paths in the tree to measure. The first question's file is edited."""

    name: str
    files: dict[str, Path]
    questions: list[Question]
    # An application has a git folder with its history, and a file in which a new test goes.
    history: Path | None = None
    test_file: str = ""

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
    "just": Project("heldout/rust/just", ".rs", [
        Question("src/parser.rs", "Parser.parse_recipe", "Parse a recipe and its body."),
        Question("src/justfile.rs", "Justfile.find_suggestion", "Suggest the nearest name."),
        Question("src/recipe.rs", "Recipe.run", "Run the recipe in a shell."),
    ]),
}  # fmt: skip


@dataclass(frozen=True)
class Application:
    """A clone that tools/corpus/fetch.py makes. No model was trained or tuned on it."""

    folder: str
    suffix: str
    test_file: str


APPLICATIONS = {
    "linkding": Application("python/linkding", ".py", "bookmarks/tests/test_bookmarks_service.py"),
    "kopia": Application("go/kopia", ".go", "repo/repository_test.go"),
    "karakeep": Application(
        "typescript/karakeep", ".ts", "packages/trpc/routers/bookmarks.test.ts"
    ),
    "graphhopper": Application(
        "java/graphhopper", ".java", "core/src/test/java/com/graphhopper/util/GHUtilityTest.java"
    ),
}
APPLICATION_QUESTIONS = 5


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


def application(name: str, featlens: str | Path) -> Workload:
    """Return one of APPLICATIONS. Its questions are its newest commits' subjects, each with
    the first function of its language that featlens's plan for it names."""
    fetch("applications", "--only", name)
    chosen = APPLICATIONS[name]
    folder = WORK / "applications/report" / chosen.folder

    def output(*command: str | Path, **env: str) -> str:
        return subprocess.check_output(command, cwd=folder, env=os.environ | env, encoding="utf-8")

    questions: dict[str, Question] = {}
    with tempfile.TemporaryDirectory(prefix="featlens-bench") as cache:
        for subject in output("git", "log", "--no-merges", "--format=%s", "-100").splitlines():
            plan = output(featlens, "plan", "--format=json", "-r", subject, FEATLENS_CACHE=cache)
            functions = (
                f for f in json.loads(plan)["functions"] if f["path"].endswith(chosen.suffix)
            )
            if best := next(functions, None):
                function = best["name"].rpartition(".")[2]
                question = Question(best["path"], function, subject, best["end_line"])
                questions.setdefault(question.path, question)
            if len(questions) == APPLICATION_QUESTIONS:
                break
    tracked = (path for path in output("git", "ls-files", "-z").split("\0") if path)
    files = {path: folder / path for path in tracked if (folder / path).is_file()}
    return Workload(name, files, list(questions.values()), folder / ".git", chosen.test_file)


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
