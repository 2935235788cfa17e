"""Proposes the next upgrade, and lets its findings say which pull request has to come first."""

from collections.abc import Sequence

from fleetgate.model.cluster import Cluster
from fleetgate.model.profile import ApiUse, Release
from fleetgate.model.report import Finding
from fleetgate.model.route import Concern
from fleetgate.model.spelling import listing
from fleetgate.planning.releases import Releases
from fleetgate.planning.waiting import waiting
from fleetgate.routing import preparations, upgrades
from fleetgate.routing.draft import Draft
from fleetgate.routing.journey import Blocked, Journey, Trial
from fleetgate.routing.proposal import Mover, Proposal, Standing


class Router:
    """`status_options` tell `fleetgate observe` where the statuses are."""

    def __init__(self, journey: Journey, status_options: Sequence[str]) -> None:
        self._journey = journey
        self._status_options = status_options
        self._following: list[Mover] = []

    def run(self, cluster: Cluster, minor: int) -> None:
        self._climb(Mover.of(cluster), minor, None)
        if there := self._journey.draft.cluster(cluster.name):
            behind = [p for p in there.pools if p.version.minor < minor and not p.held]
            self._merge(preparations.catch_up([(there, behind)]), None)

    def _standing(self, mover: Mover) -> Standing:
        standing = mover.standing(self._journey.draft)
        if standing is None:
            raise Blocked(f"Move {mover.name}, whose profiles cannot be read", ())
        return standing

    def _latest(self, line: str, minor: int) -> Release | None:
        fleet = self._journey.draft.fleet
        return next(reversed(Releases(fleet, fleet).on_track(line, minor)), None)

    def _climb(self, mover: Mover, last: int, because: Concern | None) -> None:
        for minor in range(self._standing(mover).version.minor + 1, last + 1):
            current = self._standing(mover).release
            self._move(mover, minor, current and self._release(current, minor), because)

    def _release(self, current: Release, minor: int) -> Release:
        """A track's latest, which is written first if there is none."""
        journey = self._journey
        if found := self._latest(current.line, minor):
            return found
        newest = self._latest(current.line, current.minor) or current
        if source := journey.draft.fleet.profiles.get(newest.name):
            self._merge(upgrades.write_release(journey.draft, source, minor), None)
            found = self._latest(current.line, minor)
            assert found, "it has just been written"
            return found
        proposal, found = upgrades.await_stack(current, minor)
        journey.assume(proposal, None)
        return found

    def _move(
        self, mover: Mover, minor: int, release: Release | None, because: Concern | None
    ) -> None:
        journey = self._journey
        while True:
            trial = journey.attempt(
                upgrades.upgrade(journey.draft, self._standing(mover), minor, release)
            )
            if not (
                self._take_latest(mover, trial)
                or self._let_wave_pass(mover, release, trial)
                or self._wait(trial)
                or self._catch_up(trial)
                or self._observe(trial)
                or self._migrate(trial)
            ):
                return journey.merge(trial, because)

    def _merge(self, proposal: Proposal | None, because: Concern | None) -> bool:
        if proposal:
            self._journey.merge(self._journey.attempt(proposal), because)
        return proposal is not None

    def _because(self, findings: Sequence[Finding], trial: Trial) -> Concern:
        return self._journey.concerns(findings, trial.head)[0]

    def _take_latest(self, mover: Mover, trial: Trial) -> bool:
        findings, current = trial.of("track-not-current"), self._standing(mover).release
        latest = self._latest(current.line, current.minor) if findings and current else None
        if latest is None or latest == current:
            return False
        self._move(mover, latest.minor, latest, self._because(findings, trial))
        return True

    def _let_wave_pass(self, mover: Mover, release: Release | None, trial: Trial) -> bool:
        findings, links = trial.of("wave-skipped"), self._standing(mover).links
        if not (findings and release and links and links.after):
            return False
        leader = Mover(links.after, is_template=True)
        ahead = leader.standing(self._journey.draft)
        # Templates that wait for each other, or for another profile, can never move.
        if leader in (mover, *self._following) or not ahead or not ahead.release:
            return False
        if ahead.release.line != release.line or ahead.release == release:
            return False
        because = self._because(findings, trial)
        self._following.append(mover)
        self._climb(leader, release.minor - 1, because)
        self._move(leader, release.minor, release, because)
        self._following.pop()
        return True

    def _wait(self, trial: Trial) -> bool:
        journey, history = self._journey, self._journey.history
        if history is None:
            return False
        findings = trial.of("track-skipped", "rollout-unfinished")
        waits = {
            cluster.name: earlier
            for cluster in _clusters(journey.draft, findings)
            if (earlier := waiting(cluster, history, journey.now)[0])
        }
        if not waits:
            return False
        title = f"Wait for an earlier change to roll out on {listing(list(waits), 3)}"
        journey.assume(
            Proposal(kind="wait", title=title),
            self._because([finding for finding in findings if finding.cluster in waits], trial),
            until=max(earlier.closes for earlier in waits.values()),
        )
        return True

    def _catch_up(self, trial: Trial) -> bool:
        """A deferred pool's files do not say how far behind it is, so it always catches up."""
        findings = trial.of("skew-exceeded", "rollout-unfinished")
        skewed = {finding.cluster for finding in trial.of("skew-exceeded")}
        lagging = []
        for cluster in _clusters(self._journey.draft, findings):
            pools = preparations.furthest_behind(cluster) if cluster.name in skewed else []
            if pools := pools or [pool for pool in cluster.pools if pool.deferred]:
                lagging.append((cluster, pools))
        names = {cluster.name for cluster, _ in lagging}
        causes = [finding for finding in findings if finding.cluster in names]
        return bool(causes) and self._merge(
            preparations.catch_up(lagging), self._because(causes, trial)
        )

    def _observe(self, trial: Trial) -> bool:
        journey, findings = self._journey, trial.of("track-skipped", "skew-exceeded")
        clusters = _clusters(journey.draft, findings)
        proposal = preparations.observe(journey.draft, clusters, self._status_options)
        if proposal is None:
            return False
        because = self._because(findings, trial)
        if all(journey.draft.is_outside(file) for file, _ in proposal.effects):
            journey.assume(proposal, because)
            return True
        return self._merge(proposal, because)

    def _migrate(self, trial: Trial) -> bool:
        journey, findings = self._journey, trial.of("removed-api")
        uses: dict[ApiUse, Cluster] = {
            use: cluster
            for cluster in _clusters(trial.head, findings)
            for use in preparations.unserved(cluster)
            if preparations.usage(use) not in journey.migrated
        }
        if not uses:
            return False
        linked = {link.id for t in journey.draft.fleet.templates.values() for link in t.links}
        journey.assume(
            preparations.migrate(trial.head, uses, linked), self._because(findings, trial)
        )
        journey.migrated.update(map(preparations.usage, uses))
        return True


def _clusters(draft: Draft, findings: Sequence[Finding]) -> list[Cluster]:
    names = sorted({finding.cluster for finding in findings if finding.cluster})
    return list(filter(None, map(draft.cluster, names)))
