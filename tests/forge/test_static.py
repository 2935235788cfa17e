"""actionlint, zizmor and GitHub's schemas find nothing in the Action or the workflows."""

import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]


@pytest.fixture
def workflows(tmp_path):
    """Ours, and the one to paste, filled in as its comment says."""
    starter = (ROOT / "engine/fleetgate/starter/workflow.yml").read_text()
    pasted = tmp_path / ".github/workflows/pasted.yml"
    pasted.parent.mkdir(parents=True)
    pasted.write_text(starter.replace("OWNER/fleetgate@REF", f"acme/fleetgate@{'1' * 40}"))
    return [pasted, *sorted(ROOT.glob(".github/workflows/*.yml"))]


def finds_nothing(*command, feed=None):
    done = subprocess.run(command, cwd=ROOT, input=feed, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_actionlint(workflows):
    finds_nothing("actionlint", *workflows)


def test_zizmor(workflows):
    strictly = ("--offline", "--persona=auditor", "--strict-collection")
    finds_nothing("zizmor", *strictly, "action.yml", *workflows)


def test_schemas(workflows, tools):
    check = (tools / "checkers/bin/check-jsonschema", "--builtin-schema")
    finds_nothing(*check, "vendor.github-actions", "action.yml")
    finds_nothing(*check, "vendor.github-workflows", *workflows)


def test_shellcheck():
    """actionlint reads the scripts of workflows, but not those of an action."""
    finds_nothing("shellcheck", "scripts/lock", "scripts/test-forge")
    for step in YAML(typ="safe").load(ROOT / "action.yml")["runs"]["steps"]:
        if "run" in step:
            as_github_runs_it = f"set -eo pipefail\n{step['run']}"
            finds_nothing("shellcheck", "--shell=bash", "-", feed=as_github_runs_it)
