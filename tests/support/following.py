"""Does what a route says, as a person would, with real edits, commands and commits."""

import re
import shlex
from contextlib import chdir

from click.testing import CliRunner

from fleetgate.api import fleet_reader
from fleetgate.cli import cli
from fleetgate.editing.rewriting import Change, rewrite
from fleetgate.model.values import ABSENT
from fleetgate.sources.folder import Folder
from support.kubernetes import listing, node


def cluster_in(repo, name):
    return fleet_reader().read(Folder(repo.root)).clusters[name].resolve()


def nodes_of(cluster):
    """Once everything in Git has rolled out."""
    pools = (cluster.control_plane, *cluster.pools)
    return listing(*(node(f"{p.name}-1", {"pool": p.name}, kubelet=p.version.text) for p in pools))


def perform(repo, leg):
    for edit in leg.edits:
        change = Change(edit.path, ABSENT if edit.value is None else edit.value)
        repo.write(edit.file, rewrite(edit.file, (repo.root / edit.file).read_bytes(), [change]))
    for command in leg.commands:
        words = shlex.split(command.rpartition("| ")[2].replace("=VALUE", "=chosen"))[1:]
        stdin = nodes_of(cluster_in(repo, words[1])) if words[0] == "observe" else None
        with chdir(repo.root):
            done = CliRunner().invoke(cli, words, input=stdin, catch_exceptions=False)
        assert done.exit_code == 0, done.output
    for task in leg.tasks:
        if asked := re.match(r"In (\S+)@(\S+), set .* patch of (1\.\d+)", task):
            file = f"profiles/{asked[1]}-{asked[2]}.yaml"
            pack = re.search(r"layer: k8s\n +version: \S+", repo.read(file))[0]
            repo.sub(file, pack, re.sub(r"1\.\d+\.\d+", f"{asked[3]}.2", pack))
        elif asked := re.match(r"(\S+):\d+: \w+ in (\S+); move it to (\S+)\.", task):
            repo.sub(asked[1], asked[2], asked[3])


def follow(repo, route):
    """Each pull request merges at the moment that the route names."""
    for leg in route.steps:
        if leg.kind == "wait":
            continue
        moment = leg.merge_after
        perform(repo, leg)
        report = repo.plan(now=moment)
        found = [(f.rule, f.cluster, f.message) for f in report.findings]
        assert report.verdict != "blocked", (leg.title, found)
        assert "rollout-unfinished" not in {f.rule for f in report.findings}, (leg.title, found)
        if leg.verdict:
            assert (report.verdict, tuple(p.name for p in report.clusters)) == (
                leg.verdict,
                leg.clusters,
            ), leg.title
        for plan in report.clusters:
            assert plan.name != route.cluster or plan.window_end == leg.window_end, leg.title
        repo.commit(moment.isoformat())
    assert cluster_in(repo, route.cluster).version.track == route.target
