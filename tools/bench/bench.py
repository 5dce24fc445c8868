"""Measure featlens beside its peers, and print the tables of docs/performance.md.

Projects and peers are fetched into $FEATLENS_WORK on first use.
"""

import argparse
import os
import platform
import subprocess
import sys
from pathlib import Path
from statistics import median

import contenders
import workloads
from commands import MCP, PROCESS, Times, measure_commands
from contenders import Contender
from trial import Samples, TrialError, measure, set_up

PARTS = [*workloads.PROJECTS, "tenfold", *workloads.APPLICATIONS, "corpus"]
MEASURES = {
    "index": "cold index",
    "query": "warm query",
    "edit": "query after one file changed",
    "memory": "peak memory while indexing",
    "disk": "index on disk",
}


def parse_arguments() -> argparse.Namespace:
    """Parse the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", action="append", choices=PARTS, help="run this part (default: all but corpus)"
    )
    parser.add_argument(
        "--peer",
        action="append",
        choices=list(contenders.PEERS),
        help="compare with this peer (default: codegraph, and on boto also aider)",
    )
    parser.add_argument("--repeats", type=int, default=3, help="default: %(default)s")
    parser.add_argument("--binary", type=Path, help="measure this featlens and build none")
    parser.add_argument("--baseline", type=Path, help="time each command of this featlens too")
    parser.add_argument(
        "--processor-time",
        action="store_true",
        help="count user and system time, which suits a busy machine, and not the clock's",
    )
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    return arguments


def figure(measure_name: str, value: float) -> str:
    """Write a value with its unit."""
    if measure_name in {"memory", "disk"}:
        return f"{value:,.1f} MB" if value < 100 else f"{value:,.0f} MB"
    return f"{value * 1000:.0f} ms" if value < 1 else f"{value:.2f} s"


def table(rows: list[list[str]]) -> str:
    """Write a heading's row and the others, with figures to the right."""
    rule = ["---", *["---:"] * (len(rows[0]) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [rows[0], rule, *rows[1:]])


def markdown(title: str, columns: dict[str, Samples]) -> str:
    """Tabulate the medians. Each column after the first is followed by its ratio to the first."""
    first, *others = columns
    rows = [["", first, *(cell for name in others for cell in (name, "ratio"))]]
    for name, label in MEASURES.items():
        base, *values = (median(getattr(samples, name)) for samples in columns.values())
        cells = (cell for value in values for cell in (figure(name, value), f"{value / base:.1f}"))
        rows.append([label, figure(name, base), *cells])
    return f"### {title}\n\n" + table(rows)


def commands_markdown(own: Times, baseline: Times | None = None) -> str:
    """Tabulate each command's medians, and beside them a baseline's and their ratios."""
    beside = ["baseline", "ratio"] if baseline else []
    rows = [["", PROCESS, *beside, MCP, *beside]]
    for name in dict.fromkeys(name for name, _ in own):
        rows.append([name])
        for key in ((name, PROCESS), (name, MCP)):
            if key not in own:
                rows[-1] += [""] * (1 + len(beside))
                continue
            seconds = median(own[key])
            rows[-1].append(figure("time", seconds))
            if baseline:
                before = median(baseline[key])
                rows[-1] += [figure("time", before), f"{before / seconds:.1f}"]
    return table(rows)


def run_part(part: str, featlens: Contender, arguments: argparse.Namespace) -> str:
    """Measure one part and return its tables."""
    if part == "tenfold":
        base = workloads.project("boto")
        title = "Ten times the code"
        entries = {
            f"{w.name}, {w.lines:,} lines": (featlens, w) for w in (base, workloads.tenfold(base))
        }
    else:
        if part in workloads.APPLICATIONS:
            tree = workloads.application(part, featlens.index[0])
        else:
            tree = workloads.whole_corpus() if part == "corpus" else workloads.project(part)
        title = f"{tree.name}: {tree.lines:,} lines{', with history' if tree.history else ''}"
        usual = {"boto": ["codegraph", "aider"], "corpus": []}.get(part, ["codegraph"])
        peers = [contenders.PEERS[name]() for name in arguments.peer or usual]
        entries = {contender.name: (contender, tree) for contender in (featlens, *peers)}
    with set_up(list(entries.values()), arguments.processor_time) as trials:
        samples = measure(trials, arguments.repeats)
    tables = markdown(title, dict(zip(entries, samples, strict=True)))
    if part not in workloads.APPLICATIONS:
        return tables
    builds = [featlens]
    if arguments.baseline:
        builds.append(contenders.featlens(arguments.baseline, "baseline"))
    with set_up([(build, tree) for build in builds], arguments.processor_time) as trials:
        return tables + "\n" + commands_markdown(*measure_commands(trials, arguments.repeats))


def main() -> None:
    """Run the command."""
    arguments = parse_arguments()
    clock = "processor time" if arguments.processor_time else "time on the clock"
    try:
        featlens = contenders.featlens(arguments.binary)
        print(
            f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
            f"load {os.getloadavg()[0]:.1f} at the start; {clock}; repeats: {arguments.repeats}.\n"
        )
        for part in arguments.only or [part for part in PARTS if part != "corpus"]:
            print(run_part(part, featlens, arguments), flush=True)
    except (TrialError, subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"bench.py: {error}")


if __name__ == "__main__":
    main()
