"""pre-commit builds the hooks' own environment from this project, as it does for a user."""

import json
import os
import subprocess
import sys
from pathlib import Path

from support.pushing import SYSTEM, Clone
from support.repo import Repo

ROOT = Path(__file__).parents[2]


def test_the_hooks_install_and_run(tmp_path, tools):
    project = Repo(tmp_path / "project")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            project.write(name, (ROOT / name).read_bytes())
    source = {
        "repo": str(project.root),
        "rev": project.commit().git("rev-parse", "HEAD"),
        "hooks": [{"id": "fleetgate-validate"}, {"id": "fleetgate-plan"}],
    }
    settings = {"default_install_hook_types": ["pre-commit", "pre-push"], "repos": [source]}
    clone = Clone(tmp_path).write(".pre-commit-config.yaml", json.dumps(settings)).publish()
    clone.environment = {
        "PATH": SYSTEM,
        "PRE_COMMIT_HOME": str(tmp_path / "cache"),
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(tools / "wheels"),
    }
    installed = clone.attempt(sys.executable, "-m", "pre_commit", "install", "--install-hooks")
    assert installed.returncode == 0, installed.stdout

    broken = clone.break_the_state().attempt("git", "commit", "-am", "Shrink")
    assert (broken.returncode, "control-plane-size" in broken.stdout) == (1, True)
    clone.git("reset", "-q", "--hard")
    assert clone.skip_a_track().attempt("git", "commit", "-am", "Skip").returncode == 0
    assert "track-skipped" in clone.refused("origin", "main")
