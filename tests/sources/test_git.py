"""Git as it is found."""

import os
import shutil
import stat

import pytest

import fleetgate
from fleetgate import CannotCheck
from support.repo import FIXTURES, NOW, Repo, rules

EU = "clusters/eu-1.yaml"
SKIP = ("base@1.0.0", "base@3.0.0")


def skip_on_a_branch(repo):
    return repo.branch().link(*SKIP).commit()


def clone(repo, target, *options):
    repo.git("clone", "-q", *options, repo.root.as_uri(), str(target))
    return target


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def plan(path, **options):
    return fleetgate.plan(path, **{"base": "main", "now": NOW, **options})


def test_reading_writes_nothing_to_the_repository(cloud):
    cloud.branch().write("new.yaml", "a: 1\n").commit()
    cloud.git("checkout", "-q", "main")
    cloud.write("other.txt", "x").commit().git("checkout", "-q", "change")
    cloud.link(*SKIP).write("untracked.yaml", "b: 1\n")
    before = snapshot(cloud.root)
    assert rules(cloud.plan(), "error") == {"track-skipped"}
    assert snapshot(cloud.root) == before


def test_uncommitted_work_on_a_stale_branch_is_merged_too(cloud):
    cloud.git("branch", "stale")
    cloud.link("base@1.0.0", "base@2.0.0").commit().git("checkout", "-q", "stale")
    cloud.sub(EU, "replicas: 10", "replicas: 12")
    assert [(c.name, c.impact) for c in cloud.plan().clusters] == [("eu-1", "scale")]
    assert "downgrade" in rules(cloud.plan(merge=False))


def test_untracked_files_count_and_ignored_ones_do_not(cloud):
    cloud.write(".gitignore", "ignored.yaml\n").copy(EU, "ignored.yaml")
    assert cloud.plan().verdict == "pass"
    assert rules(cloud.copy(EU, "untracked.yaml").plan(), "error") == {"duplicate-name"}


def test_staged_and_then_edited_again(cloud):
    cloud.link(*SKIP).git("add", "-A")
    assert cloud.plan().verdict == "blocked"
    assert cloud.link(*reversed(SKIP)).plan().clusters == ()


def test_from_a_subfolder(cloud):
    report = plan(cloud.link(*SKIP).root / "clusters")
    assert {f.file for f in report.findings if f.severity == "error"} == {"templates/standard.yaml"}


def test_from_a_linked_worktree_with_a_detached_head(cloud, tmp_path):
    skip_on_a_branch(cloud).git("worktree", "add", "-q", "--detach", str(tmp_path / "linked"))
    assert plan(tmp_path / "linked").verdict == "blocked"


def test_bare(cloud, tmp_path):
    bare = clone(skip_on_a_branch(cloud), tmp_path / "bare.git", "--bare")
    assert plan(bare, head="change").verdict == "blocked"
    with pytest.raises(CannotCheck, match="no working tree"):
        plan(bare)


def test_sparse_checkout_deletes_nothing(cloud):
    cloud.git("sparse-checkout", "set", "templates")
    assert not (cloud.root / EU).exists()
    assert cloud.plan().clusters == ()


def test_autocrlf_changes_nothing(cloud, tmp_path):
    windows = clone(cloud, tmp_path / "windows", "-c", "core.autocrlf=true")
    assert b"\r\n" in (windows / EU).read_bytes()
    assert not plan(windows).touches_fleet


def test_sha256(tmp_path):
    repo = Repo(tmp_path, "cloud", "--object-format=sha256").commit()
    assert repo.link(*SKIP).plan().verdict == "blocked"


def test_before_the_first_commit(tmp_path):
    repo = Repo(tmp_path, "cloud")
    assert repo.validate().checked.clusters == 2
    with pytest.raises(CannotCheck, match="fleetgate validate"):
        repo.plan(base=None)


def test_the_base_defaults_to_the_remotes_branch(cloud, tmp_path):
    cloud.git("branch", "-m", "trunk")
    assert plan(clone(cloud, tmp_path / "copy"), base=None).base.name == "origin/trunk"


def test_unrelated_histories(cloud):
    cloud.git("checkout", "-q", "--orphan", "other")
    cloud.link(*SKIP).commit()
    with pytest.raises(CannotCheck, match="--no-merge"):
        cloud.plan()
    assert cloud.plan(merge=False).verdict == "blocked"


def test_a_conflict_names_its_files(cloud):
    cloud.branch().sub(EU, "replicas: 10", "replicas: 11").commit().git("checkout", "-q", "main")
    with pytest.raises(CannotCheck, match=EU):
        cloud.sub(EU, "replicas: 10", "replicas: 12").commit().plan(head="change")


def test_shallow_clone_without_the_fork_point(cloud, tmp_path):
    skip_on_a_branch(cloud).git("checkout", "-q", "main")
    shallow = clone(cloud.commit(), tmp_path / "shallow", "--depth=1", "--no-single-branch")
    with pytest.raises(CannotCheck, match="git fetch --unshallow"):
        plan(shallow, head="origin/change")


def test_shallow_clone_without_the_last_window(cloud, tmp_path):
    cloud.link("base@1.0.0", "base@2.0.0").commit("2027-01-02T09:00:00Z")
    shallow = clone(cloud, tmp_path / "shallow", "--depth=1")
    report = Repo(shallow).link("base@2.0.0", "base@3.0.0").plan()
    assert report.history_cut_off
    assert "baseline-unreadable" in rules(report, "review")


def test_history_follows_first_parents(cloud):
    """A release counts from when it merged, not from when it was committed on its branch."""
    cloud.branch("early").link("base@1.0.0", "base@2.0.0").commit("2026-12-01T09:00:00Z")
    cloud.git("checkout", "-q", "main")
    cloud.git("merge", "-q", "--no-ff", "--no-edit", "early", date="2027-01-02T09:00:00Z")
    assert rules(cloud.link("base@2.0.0", "base@3.0.0").plan(), "error") == {"track-skipped"}


@pytest.mark.parametrize("revision", ["--output=written", "-h", "", "main\nmain", "main:" + EU])
def test_a_revision_is_never_an_option(cloud, revision):
    with pytest.raises(CannotCheck, match="No commit here"):
        cloud.plan(base=revision)
    assert not (cloud.root / "written").exists()


@pytest.mark.parametrize("name", ["-x.yaml", 'a "b"\tc\n.YAML', "ü/[*].yml", "caf\udce9.yaml"])
def test_any_file_name(cloud, name):
    cloud.move(EU, name).sub(name, "maxPods: 110", "maxPods: many")
    for report in (cloud.plan(), cloud.commit().validate(rev="main")):
        (finding,) = (f for f in report.findings if f.severity == "error")
        assert finding.file == os.fsencode(name).decode(errors="backslashreplace")
        assert fleetgate.render(report, "json")


def test_a_symlink_is_not_followed(cloud, tmp_path):
    shutil.move(cloud.root / EU, tmp_path / "outside.yaml")
    (cloud.root / EU).symlink_to(tmp_path / "outside.yaml")
    assert rules(cloud.plan(), "review") == {"cluster-deleted", "not-evaluated"}


def test_nested_repositories_and_submodules_are_not_entered(cloud):
    Repo(cloud.root / "empty", "cloud")
    Repo(cloud.root / "vendored", "cloud").commit()
    assert cloud.plan().verdict == "pass"
    cloud.git("add", "vendored")
    assert cloud.plan().checked.clusters == 2


def test_variables_from_a_hook(cloud):
    inherited = {"GIT_DIR": ".git", "GIT_INDEX_FILE": ".git/index", "GIT_PREFIX": ""}
    done = cloud.link(*SKIP).run("plan", "--format", "json", cwd="clusters", env=inherited)
    assert done.returncode == 1, done.stderr


def test_a_git_that_cannot_merge_in_memory(cloud, tmp_path):
    old = tmp_path / "bin" / "git"
    old.parent.mkdir()
    old.write_text(
        '#!/bin/sh\n[ "$1" = merge-tree ] && echo "usage: git merge-tree" >&2 && exit 129'
        f'\nexec {shutil.which("git")} "$@"\n'
    )
    old.chmod(stat.S_IRWXU)
    path = {"PATH": f"{old.parent}{os.pathsep}{os.environ['PATH']}"}
    assert skip_on_a_branch(cloud).run("plan", env=path).returncode == 1
    cloud.git("checkout", "-q", "main")
    done = cloud.write("a", "a").commit().run("plan", "--head", "change", env=path)
    assert (done.returncode, "Git 2.38" in done.stderr) == (2, True)


def test_two_folders(cloud, tmp_path):
    report = fleetgate.plan(base_dir=FIXTURES / "cloud", head_dir=cloud.link(*SKIP).root, now=NOW)
    assert rules(report, "error") == {"track-skipped"}
    odd = shutil.copytree(FIXTURES / "cloud", tmp_path / "caf\udce9")
    assert "caf" in fleetgate.render(fleetgate.plan(base_dir=odd, head_dir=odd), "json")
    shutil.copytree(FIXTURES / "cloud", tmp_path / "plain")
    assert fleetgate.validate(tmp_path / "plain", now=NOW).checked.clusters == 2


def test_a_fleet_in_one_folder_of_the_repository(tmp_path):
    repo = Repo(tmp_path)
    for folder in ("a", "b"):
        shutil.copytree(FIXTURES / "cloud", tmp_path / folder)
    repo.write("a/fleetgate.yaml", "exclude: [/clusters/us-1.yaml]\n").commit()
    assert repo.validate(folder="./a/").checked.clusters == 1
    assert "duplicate-name" in rules(repo.validate())
    with pytest.raises(CannotCheck, match="repository's top"):
        repo.validate(folder="../a")


def test_a_file_too_large_matters_only_if_it_is_the_fleets(cloud):
    padding = ("#" * 1023 + "\n") * (17 * 1024)
    assert cloud.write("dump.json", padding).plan().verdict == "pass"
    cloud.write("big.yaml", padding + cloud.read(EU).replace("eu-1", "eu-2"))
    assert rules(cloud.plan(), "error") == {"input-limit"}


def test_a_status_folder_inside_or_outside_the_repository(cloud, tmp_path):
    cloud.link("base@1.0.0", "base@2.0.0").commit().link("base@2.0.0", "base@3.0.0")
    outside = Repo(tmp_path / "seen").add("status.yaml").root
    assert rules(cloud.plan(status=outside), "error") == {"track-skipped"}
    cloud.add("status.yaml").move("status.yaml", "ops/seen/status.yaml")
    assert rules(cloud.plan(status=cloud.root / "ops/seen"), "error") == {"track-skipped"}
