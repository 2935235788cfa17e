"""Real pushes to a bare repository, through the installed hook."""

import pytest

from support.pushing import SYSTEM, Clone
from support.repo import Repo


def hooked(clone, *options):
    done = clone.run("hook", "install", *options)
    assert done.returncode == 0, done.stderr
    return clone


@pytest.fixture
def clone(tmp_path):
    return hooked(Clone(tmp_path).publish())


@pytest.fixture
def colleague(clone, tmp_path):
    clone.git("clone", "-q", str(clone.bare), str(tmp_path / "colleague"))
    return Repo(tmp_path / "colleague")


def test_a_blocked_change_is_refused(clone):
    shown = clone.skip_a_track().commit().refused("origin", "main")
    assert "track-skipped" in shown
    assert "--no-verify" in shown


def test_a_change_that_needs_review_goes_through_with_its_plan(clone):
    assert "repave" in clone.upgrade().commit().accepted("origin", "main")


def test_a_change_beside_the_fleet_takes_one_line(clone):
    shown = clone.write("README.md", "Hello").commit().accepted("-q", "origin", "main")
    assert shown == "fleetgate: main does not touch the fleet.\n"


def test_the_commits_are_judged_and_not_the_working_tree(clone):
    clone.branch("bad").skip_a_track().commit().git("checkout", "-q", "main")
    clone.refused("origin", "bad")
    clone.upgrade().commit().break_the_state().accepted("origin", "main")


def test_the_default_branch_is_compared_with_the_remote_s_old_tip(clone):
    clone.upgrade().commit().link("base@2.0.0", "base@3.0.0").commit()
    assert "track-skipped" in clone.refused("origin", "main")
    clone.accepted("origin", "main~:main")


def test_a_branch_is_compared_with_the_default_branch_on_every_push(clone):
    clone.branch().upgrade().commit().accepted("origin", "change")
    clone.link("base@2.0.0", "base@3.0.0").commit()
    assert "track-skipped" in clone.refused("origin", "change")


def test_a_stale_branch_shows_no_false_revert(clone):
    clone.git("branch", "stale")
    clone.upgrade().publish().git("checkout", "-q", "stale")
    clone.sub("clusters/eu-1.yaml", "replicas: 10", "replicas: 11").commit()
    assert "downgrade" not in clone.accepted("origin", "stale")


def test_where_it_lands_counts_and_not_its_local_name(clone):
    clone.upgrade().publish().git("checkout", "-qb", "old", "main~")
    assert "downgrade" in clone.refused("--force", "origin", "HEAD@{0 seconds ago}:main")


def test_a_forced_push_is_judged_as_the_replacement_that_it_is(clone):
    clone.upgrade().publish().git("reset", "-q", "--hard", "main~")
    assert "downgrade" in clone.refused("--force", "origin", "main")


def test_a_rewritten_branch(clone):
    clone.branch().skip_a_track().publish(branch="change").git("reset", "-q", "--hard", "main")
    clone.upgrade().commit().accepted("--force", "origin", "change")


def test_every_ref_is_judged(clone):
    clone.branch("a").upgrade().commit().git("checkout", "-qb", "b", "main")
    clone.skip_a_track().commit().git("branch", "c", "a")
    shown = clone.refused("origin", "a", "b", "c")
    assert all(f"pushing to {branch}" in shown for branch in "abc")


def test_a_branch_meets_the_default_branch_as_the_same_push_leaves_it(clone):
    clone.upgrade().commit().branch().link("base@2.0.0", "base@3.0.0").commit()
    clone.accepted("origin", "main", "change")


@pytest.mark.parametrize("branch", ["main", "trunk"])
def test_the_first_push_is_validated(tmp_path, branch):
    clone = hooked(Clone(tmp_path, "-b", branch).commit().break_the_state().commit())
    assert "control-plane-size" in clone.refused("origin", branch)
    clone.accepted("origin", f"{branch}~:refs/heads/{branch}")


def test_deletions_tags_and_notes_go_through(clone):
    clone.branch().skip_a_track().publish(branch="change")
    clone.git("tag", "light")
    clone.git("tag", "-am", "A release", "annotated")
    clone.git("notes", "add", "-m", "A note")
    assert clone.accepted("-q", "origin", "--tags", "refs/notes/commits", ":change") == ""


def test_nothing_to_push(clone):
    done = clone.attempt("git", "push", "origin", "main")
    assert (done.returncode, done.stdout) == (0, "Everything up-to-date\n")


def test_the_default_branch_has_a_commit_that_is_absent_here(clone, colleague):
    colleague.link("base@1.0.0", "base@2.0.0").commit().git("push", "-q")
    assert "git fetch" in clone.write("a", "").commit().refused("--force", "origin", "main")
    clone.git("pull", "-q", "--rebase", "origin", "main")
    clone.accepted("origin", "main")


def test_another_branch_has_a_commit_that_is_absent_here(clone, colleague):
    colleague.branch().write("a", "").commit().git("push", "-q", "origin", "change")
    clone.branch().upgrade().commit().accepted("--force", "origin", "change")


def test_a_conflict_cannot_be_checked(clone):
    clone.git("branch", "change")
    clone.upgrade().publish().git("checkout", "-q", "change")
    assert "templates/standard.yaml" in clone.skip_a_track().commit().refused("origin", "change")


def test_a_branch_with_a_history_of_its_own(clone):
    clone.git("switch", "-q", "--orphan", "pages")
    clone.write("index.html", "Hello").commit().accepted("origin", "pages")
    clone.git("checkout", "-q", "main", "--", ".")
    assert "control-plane-size" in clone.break_the_state().commit().refused("origin", "pages")


def test_a_remote_that_is_not_named_origin(tmp_path):
    clone = hooked(Clone(tmp_path, remote="team/forge").publish("team/forge"))
    clone.git("remote", "add", "origin", str(tmp_path / "absent.git"))
    clone.upgrade().commit().branch().link("base@2.0.0", "base@3.0.0").commit()
    assert "track-skipped" in clone.refused("team/forge", "change")
    clone.accepted("team/forge", "main")


def test_a_push_to_a_url(clone):
    clone.git("remote", "remove", "origin")
    clone.skip_a_track().commit().branch()
    assert "track-skipped" in clone.refused(str(clone.bare), "change")


def test_a_default_branch_that_only_the_remote_can_name(tmp_path):
    clone = hooked(Clone(tmp_path, "-b", "trunk").publish(branch="trunk"))
    assert "track-skipped" in clone.branch().skip_a_track().commit().refused("origin", "change")


def test_a_fork_names_the_base_of_its_pull_requests(clone):
    clone.upgrade().commit().git("update-ref", "refs/remotes/upstream/main", "HEAD")
    clone.branch().link("base@2.0.0", "base@3.0.0").commit().refused("origin", "change")
    clone.git("config", "fleetgate.base", "upstream/main")
    clone.accepted("origin", "change")


def test_sha_256(tmp_path):
    clone = hooked(Clone(tmp_path, "--object-format=sha256").commit())
    clone.accepted("origin", "main")
    clone.branch().upgrade().commit().accepted("origin", "change")
    clone.accepted("origin", ":change")
    clone.link("base@2.0.0", "base@3.0.0").commit()
    assert "track-skipped" in clone.refused("origin", "change:main")


def test_a_client_whose_path_lacks_fleetgate(clone):
    clone.environment["PATH"] = SYSTEM
    clone.write("fleetgate/__init__.py", "raise SystemExit(0)").skip_a_track().commit()
    assert "track-skipped" in clone.refused("origin", "main")


def test_porcelain_output_stays_git_s(clone):
    shown = clone.upgrade().commit().git("push", "--porcelain", "origin", "main")
    assert "repave" not in shown


def test_a_fleet_in_a_folder(tmp_path):
    clone = Clone(tmp_path).commit()
    for path in clone.git("ls-files").split():
        clone.copy(path, f"it's live/{path}")
    hooked(clone.publish(), "--folder", "it's live")
    assert "track-skipped" in clone.skip_a_track().commit().refused(
        "origin", "main", cwd="clusters"
    )


def test_input_that_is_not_git_s(clone):
    done = clone.run("hook", "pre-push", "origin", "url", stdin="main\n")
    assert done.returncode == 2
    assert "fleetgate plan" in done.stderr
