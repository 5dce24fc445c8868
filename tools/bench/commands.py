"""Time each of featlens's commands, as a whole process and as a call to a running server."""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mcp_client import Session, serving
from trial import Trial, TrialError, in_turn
from workloads import UNKNOWN_NAME, Question, Workload

PROCESS, MCP = "process", "MCP"

# Seconds by a job's name and the way in which it was asked.
Times = dict[tuple[str, str], list[float]]


@dataclass(frozen=True)
class Job:
    """One request, as a command line and as a tool's call."""

    name: str
    arguments: list[str]
    # The answer must have one of these.
    marks: list[str]
    tool: str = ""
    tool_arguments: dict[str, Any] = field(default_factory=dict)
    event: dict[str, Any] | None = None
    needs_edit: bool = False


def jobs(workload: Workload, question: Question) -> Iterator[Job]:
    """Yield every request that a question makes."""
    text, files = question.requirement, [Path(question.path).suffix]
    for mode, target in {
        "an edit": question.target,
        "a rewrite": question.target,
        "a new function": question.path,
        "a new test": workload.test_file,
        "no place": "",
    }.items():
        rewrite = mode == "a rewrite"
        arguments = ["context", "-r", text, *[target] * bool(target), *["--rewrite"] * rewrite]
        asked = {"requirement": text, "target": target, "rewrite": rewrite}
        yield Job(f"`context`, {mode}", arguments, ["# Code to reuse"], "find_dependencies", asked)
    yield Job("`plan`", ["plan", "-r", text], files, "plan_change", {"requirement": text})
    yield Job("`show`", ["show", question.target], files, "show_entity", {"name": question.target})
    yield Job("`features`", ["features", text], files, "list_features", {"query": text})
    yield Job("`review`", ["review"], [UNKNOWN_NAME], "review_change", needs_edit=True)

    hook, edited = ["hook", "claude"], {"file_path": question.path}
    edit = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": edited}
    yield Job("`hook`, an edit", hook, [UNKNOWN_NAME], event=edit, needs_edit=True)
    prompt = {"hook_event_name": "UserPromptSubmit", "prompt": f"Change this: {text}"}
    yield Job("`hook`, a prompt", hook, [*files, "no file is likely enough"], event=prompt)
    if question == workload.questions[0]:
        yield Job("`view`", ["view", "-o", "../page.html"], ["page.html"])


def checked(job: Job, seconds: float, answer: str) -> float:
    """Return the time of an answer, unless it is none."""
    if not any(mark in answer for mark in job.marks):
        raise TrialError(f"{job.name} gave no answer to {job.arguments}:\n{answer[:2000]}")
    return seconds


def time_process(trial: Trial, job: Job) -> float:
    """Run the job's command."""
    # A hook tells nothing twice in one session.
    event = json.dumps({**job.event, "session_id": str(uuid.uuid4())}) if job.event else ""
    run = trial.run([trial.contender.index[0], *job.arguments], event)
    return checked(job, run.seconds, run.output)


def time_job(trial: Trial, session: Session, job: Job, question: Question, times: Times) -> None:
    """Ask in both ways. Each finds an edit that the index hasn't seen yet."""
    for way in [PROCESS, MCP] if job.tool else [PROCESS]:
        with ExitStack() as undo:
            if job.needs_edit:
                # Once the file is back, both ways see it so before anything else is timed.
                undo.callback(trial.run, [trial.contender.index[0], "show", question.target])
                undo.callback(session.call, "show_entity", {"name": question.target})
                undo.enter_context(trial.edited(question.path))
            if way == PROCESS:
                times[job.name, way].append(time_process(trial, job))
            else:
                times[job.name, way].append(
                    checked(job, *session.call(job.tool, job.tool_arguments))
                )


def measure_commands(trials: list[Trial], repeats: int) -> list[Times]:
    """Time builds of featlens in turn. Each repeat has new servers, which hear no request twice."""
    times: dict[Trial, Times] = {trial: defaultdict(list) for trial in trials}
    workload = trials[0].workload
    for repeat in range(repeats):
        with ExitStack() as servers:
            sessions = {}
            for trial in trials:
                session = servers.enter_context(serving(trial, [trial.contender.index[0], "mcp"]))
                # This leaves the server running, with every part of its index built.
                session.call("plan_change", {"requirement": "Start the application."})
                session.call("find_dependencies", {"requirement": "Start the application."})
                sessions[trial] = session
            for question in workload.questions:
                for job in jobs(workload, question):
                    for trial in in_turn(trials, repeat):
                        time_job(trial, sessions[trial], job, question, times[trial])
    return list(times.values())
