"""Follows "A week of work" in the docs to the letter."""

import re
import shlex
from pathlib import Path

from support.repo import Repo, rules

PAGE = Path(__file__).parents[2] / "docs" / "variables.md"


def steps():
    week = PAGE.read_text().partition("## A week of work")[2].partition("\n## ")[0]
    return [step.partition("\n")[::2] for step in week.split("\n### ")[1:]]


def follow(text, repo, run):
    """A step's diffs all go to the first file that it names, so it edits no more than one."""
    for language, block in re.findall(r"```(sh|diff)\n(.*?)```", text, re.DOTALL):
        lines = block.splitlines(keepends=True)
        if language == "sh":
            for line in lines:
                run(repo, *shlex.split(line)[1:])
        else:
            old, new = ("".join(x[1:] for x in lines if x[0] != other) for other in "+-")
            repo.sub(re.search(r"`(\S+\.yaml)`", text)[1], old, new)


def test_every_step_can_merge(tmp_path, run):
    repo, actions = Repo(tmp_path).commit(), {}
    for title, text in steps():
        follow(text, repo, run)
        plan = repo.plan()
        assert not rules(plan, "error"), title
        actions[title] = {(c.name, s.pool, s.action) for c in plan.clusters for s in c.steps}
        repo.commit()
    assert ("staging-1", "general", "repave") in actions["Add a variable"]
    assert actions["Hold a pool"] == {("prod-1", "data", "update")}
    assert actions["Upgrade production"] >= {
        ("prod-1", "control-plane", "repave"),
        ("prod-1", "general", "repave"),
        ("prod-1", "data", "hold"),
    }
    rendered = run(repo, "render", "prod-1")
    assert 'max-pods: "250"' in rendered and "kubernetes: 1.37.0" in rendered
