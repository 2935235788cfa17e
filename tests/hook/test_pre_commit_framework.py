"""The published hooks under the real pre-commit, with the fleetgate that is installed here."""

import json
from pathlib import Path

import pytest

from support.pushing import Clone
from support.repo import Repo

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"


@pytest.fixture
def clone(tmp_path):
    hooks = Repo(tmp_path / "hooks").write(MANIFEST.name, MANIFEST.read_bytes()).commit()
    chosen = [{"id": f"fleetgate-{name}", "language": "system"} for name in ("validate", "plan")]
    source = {"repo": str(hooks.root), "rev": hooks.git("rev-parse", "HEAD"), "hooks": chosen}
    clone = Clone(tmp_path).write(".pre-commit-config.yaml", json.dumps({"repos": [source]}))
    clone.environment["PRE_COMMIT_HOME"] = str(tmp_path / "cache")
    return clone.commit()


def install(clone, hook):
    done = clone.attempt("pre-commit", "install", "--hook-type", hook)
    assert done.returncode == 0, done.stdout
    return clone


def test_a_commit_that_only_deletes_a_file_is_validated(clone):
    install(clone, "pre-commit").git("rm", "-q", "maintenance/weekly.yaml")
    done = clone.attempt("git", "commit", "-m", "Drop the window")
    assert done.returncode == 1
    assert "reference-missing" in done.stdout
    clone.git("reset", "-q", "--hard")
    assert clone.upgrade().attempt("git", "commit", "-am", "Upgrade").returncode == 0


def test_a_push_with_a_root_commit(clone):
    install(clone, "pre-push").break_the_state().commit()
    assert "control-plane-size" in clone.refused("origin", "main")
    clone.accepted("origin", "main~:refs/heads/main")


def test_the_default_branch(clone):
    install(clone.publish(), "pre-push").upgrade().commit()
    assert "repave" in clone.accepted("origin", "main")
    clone.git("reset", "-q", "--hard", "main~")
    assert "downgrade" in clone.refused("--force", "origin", "main")


def test_a_branch_is_compared_with_the_default_branch_and_not_its_last_push(clone):
    install(clone.publish(), "pre-push").branch().upgrade().commit().accepted("origin", "change")
    clone.link("base@2.0.0", "base@3.0.0").commit().git("tag", "v3")
    assert "track-skipped" in clone.refused("origin", "change")
    clone.accepted("origin", "v3")


@pytest.mark.parametrize("refs", [["--from-ref", "main", "--to-ref", "change"], []])
def test_run_by_hand(clone, refs):
    clone.publish().branch().skip_a_track().commit()
    done = clone.attempt("pre-commit", "run", "fleetgate-plan", "--hook-stage", "manual", *refs)
    assert done.returncode == 1
    assert "track-skipped" in done.stdout


def test_our_own_hook_still_runs_once_pre_commit_has_moved_it_aside(clone):
    clone.write(".pre-commit-config.yaml", "repos: []").publish().run("hook", "install")
    assert "track-skipped" in install(clone, "pre-push").skip_a_track().commit().refused(
        "origin", "main"
    )
