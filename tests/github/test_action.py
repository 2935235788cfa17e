"""action.yml, the workflow to paste, the command and the docs agree."""

import re
from pathlib import Path

from ruamel.yaml import YAML

from fleetgate.cli.github import command

ROOT = Path(__file__).parents[2]
DOCS = (ROOT / "docs/gate.md").read_text(encoding="utf-8")
ACTION = YAML(typ="safe").load(ROOT / "action.yml")


def test_the_docs_show_the_workflow_that_init_writes():
    workflow = (ROOT / "engine/fleetgate/starter/workflow.yml").read_text()
    assert f"```yaml\n{workflow}```" in DOCS


def test_each_input_reaches_the_option_that_the_docs_name():
    options = {option.envvar: option.opts[0] for option in command.params}
    reached = {
        found[1]: options.get(variable, variable)
        for variable, value in ACTION["runs"]["steps"][-1]["env"].items()
        if (found := re.fullmatch(r"\$\{\{ inputs\.(\S+) \}\}", value))
    }
    assert reached.keys() == ACTION["inputs"].keys()
    for name, option in reached.items():
        assert f"| `{name}` | `{option}` |" in DOCS


def test_no_expression_becomes_shell_text():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


def test_the_action_runs_on_the_versions_that_the_tests_run_on():
    action, dev = (
        set(re.findall(r"^\S+==\S+", (ROOT / f"requirements/{name}.txt").read_text(), re.MULTILINE))
        for name in ("action", "dev")
    )
    assert action and action <= dev
