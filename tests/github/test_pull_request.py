"""The status, the comment and what is left with the job."""

import json
import re
from pathlib import Path

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

from support.actions import NUMBER, move_to_a_folder, repave, scale, skip_a_track
from support.stand_in import ACTIONS, REPOSITORY


def test_a_skipped_track_is_blocked_and_its_comment_turns_green_when_fixed(project, api):
    head = project.propose(skip_a_track)
    run = project.run()
    assert (run.exit, api.states()) == (1, ["pending", "failure"])
    assert {commit for commit, _ in api.statuses} == {head}
    assert api.statuses[-1][1]["target_url"] == f"{api.url}/{REPOSITORY}/actions/runs/99"
    [comment] = api.comments
    for text in (comment["body"], run.summary):
        assert "track-skipped" in text
        assert f"/{REPOSITORY}/blob/{head}/templates/standard.yaml#L7" in text
    assert run.commands[0].startswith(
        "::error file=templates/standard.yaml,line=7,title=track-skipped::"
    )
    assert (run.outputs["verdict"], run.outputs["state"]) == ("blocked", "failure")
    assert json.loads(Path(run.outputs["report"]).read_text())["verdict"] == "blocked"

    project.propose(lambda repo: repo.link("base@3.0.0", "base@1.0.0"))
    assert (project.run().exit, api.states()) == (0, ["pending", "success"])
    assert api.comments == [comment]
    assert "Passed" in comment["body"] and "track-skipped" not in comment["body"]


def test_pending_is_the_first_call(project, api):
    project.propose(scale)
    project.run()
    assert (api.calls[0].route, api.calls[0].body["state"]) == ("status", "pending")
    assert api.routes()[-2:] == ["pull", "status"]


@pytest.mark.parametrize("edit", [scale, repave, skip_a_track])
def test_an_unchanged_plan_is_left_alone_though_time_has_passed(project, api, edit):
    project.propose(edit)
    project.run()
    project.run("--now=2027-01-04T13:07:00Z")
    assert api.routes().count("add") == 1
    assert "edit" not in api.routes()


def test_a_change_beside_the_fleet_gets_a_status_and_no_comment(project, api):
    project.propose(lambda repo: repo.write("README.md", "Our fleet.\n"))
    assert (project.run().exit, api.states(), api.comments) == (0, ["pending", "success"], [])


def test_our_comment_is_found_after_250_others(project, api):
    for number in range(250):
        api.comment("someone", f"remark {number}")
    project.propose(skip_a_track)
    project.run()
    project.propose(scale)
    project.run()
    assert len(api.comments) == 251
    assert [call.argument for call in api.calls if call.route == "edit"] == ["251"]


@pytest.mark.parametrize("login", ["someone", "other-app[bot]", None])
def test_a_marker_pasted_by_someone_else_is_not_our_comment(project, api, login):
    pasted = "<!-- fleetgate:fleetgate -->\n### Passed."
    api.comment(login, pasted)
    project.propose(skip_a_track)
    assert project.run().exit == 1
    theirs, ours = api.comments
    assert theirs["body"] == pasted
    assert ours["body"].startswith(pasted.split("\n")[0]) and "Blocked" in ours["body"]


def test_another_workflow_quoting_the_marker_is_not_our_comment(project, api):
    api.comment(ACTIONS, "Someone wrote:\n<!-- fleetgate:fleetgate -->")
    project.propose(scale)
    project.run()
    assert len(api.comments) == 2


@pytest.mark.parametrize("login", ["our-app[bot]", "machine-user"])
def test_another_kind_of_token_finds_its_own_comment(project, api, login):
    api.login = login
    project.propose(repave)
    project.run()
    project.propose(scale)
    project.run()
    assert (len(api.comments), api.routes().count("edit")) == (1, 1)


def test_two_gates_keep_a_status_and_a_comment_each(project, api):
    project.propose(scale)
    for _ in range(2):
        project.run()
        project.run(FLEETGATE_STATUS_NAME="fleetgate --> edge")
    assert api.states() == api.states(name="fleetgate --> edge") == ["pending", "success"] * 2
    assert (len(api.comments), api.routes().count("edit")) == (2, 0)
    assert api.comments[1]["body"].split("\n")[0].count("-->") == 1


def test_only_the_fleets_folder_is_judged(project):
    project.land(move_to_a_folder)
    project.propose(lambda repo: repo.write("drafts/x.yaml", "apiVersion: fleetgate/v1\n"))
    assert project.run().exit == 1
    assert project.run("--folder=fleet").exit == 0


def test_rendered_folders_are_judged_in_place_of_the_commits(project, api):
    project.propose(scale)
    base, head = project.check_out("main"), skip_a_track(project.check_out("main"))
    run = project.run(FLEETGATE_BASE_DIR=str(base.root), FLEETGATE_HEAD_DIR=str(head.root))
    assert (run.exit, api.states()) == (1, ["pending", "failure"])
    assert "/blob/" not in api.comments[0]["body"]
    assert run.commands[0].startswith("::error title=track-skipped::templates/standard.yaml:7")


def test_a_dispatch_takes_rendered_folders_only_from_a_checkout_of_the_pull_request(project, api):
    project.propose(scale)
    dispatch = {"name": "workflow_dispatch", "event": {"inputs": {"pull-request": NUMBER}}}
    folders = (f"--base-dir={project.check_out('main').root}", "--head-dir=.")
    run = project.run(*folders, checkout=project.check_out("main"), **dispatch)
    assert (run.exit, api.states()[-1]) == (2, "error")
    assert f"refs/pull/{NUMBER}/merge" in run.summary
    assert (project.run(*folders, **dispatch).exit, api.states()[-1]) == (0, "success")


def test_a_large_plan_stays_inside_githubs_limits(project, api):
    def break_many(repo):
        cluster = repo.read("clusters/eu-1.yaml")
        for n in range(400):
            text = cluster.replace("eu-1", f"eu-{n}-x").replace("110", f"{'🚀' * 40}{n}")
            repo.write(f"clusters/{'long-' * 30}{n}.yaml", text)
        return repo

    project.propose(break_many)
    run = project.run()
    assert (run.exit, len(api.comments[0]["body"]) <= 60_000) == (1, True)
    assert len(api.comments[0]["body"]) < len(run.summary)
    assert len(run.summary.encode()) < 2**20
    assert sum(line.startswith("::error ") for line in run.commands) == 10


def test_text_from_the_repository_stays_text(project, api):
    text = "`|<img src=x> @octocat #12\n::error::forged\r::set-output\x1b[31m ##[error]100%0A"
    project.propose(
        lambda repo: repo.write(
            "clusters/a,line=9::b\n::warning::##[group] @octocat #12 <img>`|.yaml",
            repo.read("clusters/eu-1.yaml").replace("eu-1", "x").replace("110", json.dumps(text)),
        )
    )
    run = project.run()
    assert run.exit == 1
    assert "\x1b" not in run.log + run.summary + api.comments[0]["body"]
    assert run.commands
    for command in run.commands:
        _, properties, _ = command.split("::", 2)
        assert re.fullmatch(r"(error|warning) file=[^,]+,line=\d+,title=[a-z-]+", properties)
        assert "##[" not in command and "100%0A" not in command
    for markdown in (run.summary, api.comments[0]["body"]):
        html = cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE)
        prose = "".join(part.partition("</code>")[2] for part in f"</code>{html}".split("<code"))
        assert "@octocat" in html
        assert not any(active in prose for active in ("<img", "@octocat", "#12"))
