from dataclasses import replace

import pytest

from bench import markdown
from contenders import Contender
from trial import Samples, TrialError, measure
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
    samples = measure([(shell_contender(name, log), workload) for name in "xy"], 2, False)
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
    with pytest.raises(TrialError, match=message):
        measure([(broken, workload)], 1, False)


def test_table_has_medians_and_their_ratios():
    ours, theirs = Samples([1, 2, 9], [0.05], [1], [50], [1]), Samples([9], [0.5], [1], [400], [1])
    table = markdown("tiny", {"ours": ours, "theirs": theirs})
    assert "| cold index | 2.00 s | 9.00 s | 4.5 |" in table
    assert "| warm query | 50 ms | 500 ms | 10.0 |" in table
    assert "| peak memory while indexing | 50.0 MB | 400 MB | 8.0 |" in table
