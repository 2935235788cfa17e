"""What a cluster was seen to run."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from fleetgate.model.place import Document, Place
from fleetgate.model.version import Version


class OsState(Struct, frozen=True, kw_only=True):
    updates: int = 0
    security_updates: int = 0
    pending_since: datetime | None = None
    reboot_pending_since: datetime | None = None
    cves: int = 0
    known_exploited: bool = False

    @property
    def pending(self) -> bool:
        """Whether a round has anything to do."""
        waiting = self.updates or self.security_updates or self.reboot_pending_since
        return bool(waiting or self.known_exploited)


class Drain(Struct, frozen=True, kw_only=True):
    budgets: tuple[str, ...] = ()
    bare_pods: tuple[str, ...] = ()
    no_room: tuple[str, ...] = ()


class ObservedHost(Struct, frozen=True, kw_only=True):
    """`os` is None for a host that has not reported."""

    name: str
    place: Place
    pool: str | None = None
    gateway: Literal["active", "standby"] | None = None
    ready: bool = True
    cordoned: bool = False
    kubelet: Version | None = None
    image: str | None = None
    os: OsState | None = None
    drain: Drain = Drain()

    @property
    def role(self) -> str:
        return self.pool or f"{self.gateway} gateway"


class Status(Struct, frozen=True, eq=False, kw_only=True):
    """`oldest` is each pool's host with the lowest kubelet version."""

    name: str
    document: Document
    observed_at: datetime
    hosts: tuple[ObservedHost, ...]
    oldest: dict[str, ObservedHost]
    last_round_finished: datetime | None = None
    round_running: bool = False
    certificates_expire: datetime | None = None
    gateway_route_persistent: bool = True


class RoundRequest(Struct, frozen=True, eq=False):
    """An UpdateRound. With no `hosts`, it covers those that have something pending."""

    name: str
    document: Document
    cluster: str
    hosts: tuple[str, ...] | None
