import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

import fleetgate
from support.repo import NOW, rules

EXAMPLES = Path(__file__).parent.parent / "examples"
spec = importlib.util.spec_from_file_location("demo", EXAMPLES / "demo.py")
demo = importlib.util.module_from_spec(spec)
spec.loader.exec_module(demo)


@pytest.mark.parametrize("name", demo.names())
def test_change_gets_the_verdict_it_states(name, engine, tmp_path):
    change = demo.Change.named(name)
    demo.build(change, tmp_path / name)
    report = fleetgate.plan(tmp_path / name, base="main", head=name, now=NOW)
    assert report.verdict == change.verdict
    assert rules(report) >= set(change.rules)
    assert rules(report, "error") <= set(change.rules)
    assert fleetgate.validate(tmp_path / name, rev="main", now=NOW).verdict == "pass"


def test_demo_shows_a_blocked_plan_and_a_good_one():
    done = subprocess.run([sys.executable, EXAMPLES / "demo.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert [line[-1] for line in done.stdout.splitlines() if line.startswith("Exit")] == ["1", "0"]
