"""The version that a cluster runs, which the base commit alone does not tell."""

from collections.abc import Iterator
from datetime import datetime
from typing import Protocol

from msgspec import Struct

from fleetgate.model.change import Move, Sighting, Waiting
from fleetgate.model.cluster import Cluster
from fleetgate.model.fleet import Fleet
from fleetgate.model.plan import CONTROL_PLANE
from fleetgate.model.pool import Pool
from fleetgate.model.version import Version
from fleetgate.planning.windows import last_close, next_window


class Past(Struct, frozen=True):
    """Commits of the base branch, oldest first: the one that was its tip at some moment, and
    all since. With `cut_off`, a shallow clone hides the older ones.
    """

    commits: tuple[str, ...] = ()
    cut_off: bool = False


class History(Protocol):
    def since(self, moment: datetime) -> Past: ...

    def fleet(self, commit: str) -> Fleet: ...


class _Stage(Struct, frozen=True):
    """What decides, at one commit, what a cluster is meant to run and when."""

    version: Version
    profiles: tuple[str, ...]
    template: str | None
    upgrade_now: datetime | None


def _stage(cluster: Cluster) -> _Stage:
    template = cluster.template
    name, upgrade_now = (template.name, template.upgrade_now) if template else (None, None)
    return _Stage(cluster.version, cluster.stack.ids, name, upgrade_now)


def waiting(cluster: Cluster, history: History, now: datetime) -> tuple[Waiting | None, bool]:
    """What the base's cluster still waits for, and whether a shallow clone may hide more."""
    closed, window = last_close(cluster.schedule, now), next_window(cluster.schedule, now)
    if cluster.template is None or closed is None or window is None:
        return None, False
    past = history.since(closed)
    if len(past.commits) < 2:
        return None, past.cut_off
    stages: dict[int, _Stage | None] = {len(past.commits) - 1: _stage(cluster)}

    def at(index: int) -> _Stage | None:
        if index not in stages:
            member = history.fleet(past.commits[index]).clusters.get(cluster.name)
            resolved = member.resolve() if member else None
            stages[index] = _stage(resolved) if isinstance(resolved, Cluster) else None
        return stages[index]

    def turns(first: int, last: int) -> Iterator[int]:
        """Where the stage changes. Halving reads few of the commits of a busy week."""
        if at(first) != at(last):
            middle = (first + last) // 2
            yield from (last,) if middle == first else (*turns(first, middle), *turns(middle, last))

    running, commit = at(0), None
    for index in turns(0, len(past.commits) - 1):
        stage = at(index)
        if stage is None:
            continue  # A commit that broke the cluster's files changed nothing that runs.
        before = history.fleet(past.commits[index - 1]).templates.get(stage.template or "")
        forced = stage.upgrade_now and (before is None or before.upgrade_now != stage.upgrade_now)
        if running is None or stage.template is None or forced:
            running, commit = stage, None
        elif (previous := at(index - 1) or running).profiles[:1] != stage.profiles[:1] or (
            commit is None
            and (previous.profiles, previous.version) != (stage.profiles, stage.version)
        ):
            commit = past.commits[index]
    if (
        running is None
        or commit is None
        or (running.profiles, running.version) == (cluster.stack.ids, cluster.version)
    ):
        return None, past.cut_off
    begun = window.opens <= now
    return Waiting(
        commit, running.version, running.profiles, window.opens, window.closes, begun
    ), past.cut_off


def moves(old: Cluster, new: Cluster, earlier: Waiting | None) -> tuple[Move, ...]:
    """The control plane, each pool that exists on both sides, and any that only a status has."""
    followed = earlier.version if earlier else old.version
    observed = old.status is not None or new.status is not None
    before = {pool.spec.name: pool for pool in old.pools}
    pairs = [(old.control_plane, new.control_plane)]
    pairs += [(before[pool.spec.name], pool) for pool in new.pools if pool.spec.name in before]
    found = []
    for was, pool in pairs:
        running = followed if was.follows else was.version
        after = was.version if pool.deferred else pool.version
        move = Move(pool.spec.name, was, pool, was.version, running, after)
        found.append(_observed(move, old, new) if observed else move)
    if observed:
        seen = {name for cluster in (old, new) if cluster.status for name in cluster.status.oldest}
        for name in sorted(seen - before.keys() - {CONTROL_PLANE}):
            found.append(
                _observed(Move(name, None, None, old.version, followed, new.version), old, new)
            )
    return tuple(found)


def _observed(move: Move, old: Cluster, new: Cluster) -> Move:
    """Each side believes its status over Git, and the older belief wins."""
    beliefs: list[tuple[Version, Sighting | None]] = []
    for status in (old.status, new.status):
        host = status.oldest.get(move.name) if status else None
        if status and host and host.kubelet:
            beliefs.append((host.kubelet, Sighting(host, status.observed_at)))
        else:
            beliefs.append((move.running, None))
    older = beliefs[1] if beliefs[1][0].is_below(beliefs[0][0]) else beliefs[0]
    shown = all(sighting for _, sighting in beliefs)
    return Move(move.name, move.old, move.new, move.written, older[0], move.after, older[1], shown)


def newly_held(old: tuple[Pool, ...], new: tuple[Pool, ...]) -> bool:
    held = {pool.spec.name: pool.spec.hold_at for pool in old}
    return any(pool.spec.hold_at not in (None, held.get(pool.spec.name)) for pool in new)
