import sys
from dataclasses import replace

import pytest

from bench import commands_markdown, markdown
from commands import MCP, PROCESS, measure_commands
from contenders import Contender
from trial import Samples, TrialError, measure, set_up
from workloads import Question, Workload


@pytest.fixture
def workload(tmp_path):
    (tmp_path / "a.py").write_text("def f():\n    pass\n")
    return Workload("tiny", {"src/a.py": tmp_path / "a.py"}, [Question("src/a.py", "f", "Do it.")])


def shell_contender(name, log):
    def step(word, then):
        return ["sh", "-c", f"echo {name}-{word}-$(grep -c def src/a.py) >>'{log}'; {then}"]

    index = step("index", "mkdir kept && printf %2000s >kept/index")
    return Contender(name, index, lambda q: step("ask", f"echo {q.path}"), "kept")


def test_contenders_take_turns_on_fresh_indexes(workload, tmp_path):
    log = tmp_path / "log"
    with set_up([(shell_contender(name, log), workload) for name in "xy"], False) as trials:
        samples = measure(trials, 2)
    steps = ["index-1", "ask-1", "ask-2"]
    turns = [f"{name}-{step}" for order in ("xy", "yx") for step in steps for name in order]
    assert log.read_text().split() == turns
    assert samples[0].disk == [0.002, 0.002]
    assert workload.lines == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"index": ["false"]}, "exited with 1"),
        ({"index": ["true"]}, "left no index"),
        ({"ask": lambda _: ["echo", "no results"]}, "found nothing"),
    ],
)
def test_a_failure_is_never_timed(workload, tmp_path, change, message):
    broken = replace(shell_contender("x", tmp_path / "log"), **change)
    with pytest.raises(TrialError, match=message), set_up([(broken, workload)], False) as trials:
        measure(trials, 1)


def test_table_has_medians_and_their_ratios():
    ours, theirs = Samples([1, 2, 9], [0.05], [1], [50], [1]), Samples([9], [0.5], [1], [400], [1])
    table = markdown("tiny", {"ours": ours, "theirs": theirs})
    assert "| cold index | 2.00 s | 9.00 s | 4.5 |" in table
    assert "| warm query | 50 ms | 500 ms | 10.0 |" in table
    assert "| peak memory while indexing | 50.0 MB | 400 MB | 8.0 |" in table


# A stand-in for featlens that answers every request with the file, as it is at that moment.
STAND_IN = """
import json, sys
def answer():
    return "# Code to reuse src/a.py page.html " + open("src/a.py").read()
if sys.argv[1] != "mcp":
    print(answer())
for message in map(json.loads, sys.stdin if sys.argv[1] == "mcp" else []):
    if "id" in message:
        result = {"content": [{"text": answer()}], "isError": FAILS}
        print(json.dumps({"id": message["id"], "result": result}), flush=True)
"""


def time_commands(script, workload, folder):
    program = folder / "featlens"
    program.write_text(f"#!{sys.executable} -IS{script}")
    program.chmod(0o755)
    with set_up([(Contender("x", [program], list, ""), workload)], False) as trials:
        times = measure_commands(trials, 1)[0]
        assert (trials[0].tree / "src/a.py").read_text() == "def f():\n    pass\n"
    return times


def test_each_command_is_timed_in_both_ways(workload, tmp_path):
    times = time_commands(STAND_IN.replace("FAILS", "False"), workload, tmp_path)
    assert [way for _, way in times].count(PROCESS) == 12
    assert [way for _, way in times].count(MCP) == 9


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (STAND_IN.replace("FAILS", "True"), "initialize .* failed"),
        (STAND_IN.replace("FAILS", "False").replace(".read()", ".name"), "`review` gave no answer"),
    ],
)
def test_a_command_that_gives_no_answer_is_never_timed(workload, tmp_path, script, message):
    with pytest.raises(TrialError, match=message):
        time_commands(script, workload, tmp_path)


def test_table_of_commands_has_a_baseline_beside_each_way():
    own = {("a", PROCESS): [0.02], ("a", MCP): [0.01], ("b", PROCESS): [2.0]}
    before = {("a", PROCESS): [0.05], ("a", MCP): [0.03], ("b", PROCESS): [3.0]}
    assert "| a | 20 ms | 50 ms | 2.5 | 10 ms | 30 ms | 3.0 |" in commands_markdown(own, before)
    assert "| b | 2.00 s |  |" in commands_markdown(own)
