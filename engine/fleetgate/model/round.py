"""An OS update round, as a report shows it."""

from datetime import datetime
from typing import Literal

from msgspec import Struct


class RoundHost(Struct, frozen=True, kw_only=True):
    """`role` is its pool, or its part in the gateway. A skipped host's first note says why.

    `start` is an estimate; it is None for a skipped host and in a round that starts on merge.
    """

    name: str
    state: Literal["waiting", "skipped"]
    role: str
    start: datetime | None = None
    notes: tuple[str, ...] = ()


class Round(Struct, frozen=True, kw_only=True, rename="camel"):
    """Hosts are in order. `name` is the UpdateRound's, and `start` is None for "on merge"."""

    cluster: str
    trigger: Literal["automatic", "requested"]
    name: str | None = None
    start: datetime | None = None
    time_zone: str = "UTC"
    hosts: tuple[RoundHost, ...] = ()
    notes: tuple[str, ...] = ()
