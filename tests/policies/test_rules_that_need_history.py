"""The conditions of built-in rules that a PolicyTest cannot set up: history, and symlinks."""

import pytest

from support.repo import Repo, rules

SINCE_THE_LAST_WINDOW = "2027-01-02T09:00:00Z"


@pytest.fixture
def waiting(cloud, engine):
    """Main has moved one track, and the window for that has not opened."""
    return cloud.link("base@1.0.0", "base@2.0.0").commit(SINCE_THE_LAST_WINDOW)


def test_two_tracks_before_one_window(waiting):
    report = waiting.link("base@2.0.0", "base@3.0.0").plan()
    assert rules(report, "error") == {"track-skipped"}
    assert waiting.git("rev-parse", "--short=12", "main") in report.findings[0].message


def test_two_tracks_with_a_window_between(cloud, engine):
    cloud.link("base@1.0.0", "base@2.0.0").commit("2026-12-20T09:00:00Z")
    report = cloud.link("base@2.0.0", "base@3.0.0").plan()
    assert not rules(report) & {"track-skipped", "rollout-unfinished"}


def test_taking_back_what_still_waits(waiting):
    report = waiting.link("base@2.0.0", "base@1.0.0").plan()
    assert "rollout-unfinished" in rules(report)
    assert report.verdict == "review"


def test_a_policy_edit_alone_brings_a_waiting_start_forward(waiting):
    waiting.sub(
        "maintenance/weekly.yaml", '[Tue, Wed, Thu], start: "03:00"', '[Mon], start: "20:00"'
    )
    assert "upgrade-now" in rules(waiting.plan())


def test_a_shallow_clone_hides_what_waits(waiting, tmp_path):
    waiting.git("clone", "-q", "--depth=1", waiting.root.as_uri(), str(tmp_path / "shallow"))
    shallow = Repo(tmp_path / "shallow").link("base@2.0.0", "base@3.0.0")
    assert "baseline-unreadable" in rules(shallow.plan())


def test_a_symlink_among_fleet_files(cloud, engine):
    (cloud.root / "clusters" / "eu-2.yaml").symlink_to("eu-1.yaml")
    assert rules(cloud.plan()) == {"not-evaluated"}
