import re

import pytest

from support.pushing import SYSTEM, Clone

HOOK = ".git/hooks/pre-push"


@pytest.fixture
def clone(tmp_path):
    """With a commit that has to be refused."""
    return Clone(tmp_path).publish().skip_a_track().commit()


def test_installing_twice(clone):
    assert clone.run("hook", "install", "--folder", "clusters").returncode == 0
    assert clone.run("hook", "install", cwd="profiles").stdout.endswith(f"{HOOK}.\n")
    assert "track-skipped" in clone.refused("origin", "main")


def test_another_hook_is_left_alone_and_can_call_ours(clone):
    theirs = "#!/bin/sh\necho theirs\n"
    done = clone.write(HOOK, theirs).run("hook", "install")
    assert (done.returncode, clone.read(HOOK)) == (2, theirs)
    clone.append(HOOK, done.stderr.splitlines()[-1] + "\ntrue\n")
    (clone.root / HOOK).chmod(0o755)
    assert "track-skipped" in clone.refused("origin", "main")


def test_our_hook_is_left_alone_once_it_is_edited(clone):
    clone.run("hook", "install")
    edited = clone.sub(HOOK, "\nif command", "\nmake lint || exit\nif command").read(HOOK)
    assert (clone.run("hook", "install").returncode, clone.read(HOOK)) == (2, edited)


def test_a_symlink_is_not_written_through(clone):
    (clone.root / HOOK).symlink_to("../../scripts/pre-push")
    assert clone.run("hook", "install").returncode == 2
    assert not (clone.root / "scripts").exists()


def test_a_hooks_path_in_the_repository(clone):
    clone.git("config", "core.hooksPath", ".githooks")
    clone.run("hook", "install", cwd="clusters")
    assert (clone.root / ".githooks" / "pre-push").exists()
    assert "track-skipped" in clone.refused("origin", "main")


def test_a_hooks_path_that_other_repositories_share(clone, tmp_path):
    other = Clone(tmp_path / "other", fixture=None).write("README.md", "No fleet.").commit()
    for repository in (clone, other):
        repository.git("config", "core.hooksPath", str(tmp_path / "hooks"))
    clone.run("hook", "install")
    assert "track-skipped" in clone.refused("origin", "main")
    other.accepted("origin", "main")


def test_hooks_that_are_turned_off(clone):
    clone.git("config", "core.hooksPath", "/dev/null")
    done = clone.run("hook", "install")
    assert done.returncode == 2
    assert "core.hooksPath" in done.stderr


def test_a_linked_worktree(clone):
    clone.git("worktree", "add", "-qb", "linked", "../linked")
    assert clone.run("hook", "install", cwd="../linked").returncode == 0
    assert "track-skipped" in clone.refused("origin", "linked", cwd="../linked")
    assert "track-skipped" in clone.refused("origin", "main")


def test_a_hook_whose_fleetgate_is_gone_refuses(clone):
    clone.run("hook", "install")
    clone.write(HOOK, re.sub("python=.*", "python=/absent/python", clone.read(HOOK)))
    clone.environment["PATH"] = SYSTEM
    assert "fleetgate is not installed" in clone.refused("origin", "main")


def test_bad_places(clone):
    assert "no folder fleat" in clone.run("hook", "install", "--folder", "fleat").stderr
    assert "not in a Git repository" in clone.run("hook", "install", cwd="..").stderr
    assert not (clone.root / HOOK).exists()
