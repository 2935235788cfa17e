"""Moments and durations in words, the same in any locale."""

from datetime import datetime
from functools import lru_cache

from fleetgate.model.schedule import zone

DAY = 24 * 60
YEAR = 365 * DAY
"""In minutes. An estimate past this is no date worth giving, and may be none that exists."""

_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@lru_cache(maxsize=1024)
def local_time(moment: datetime, time_zone: str) -> str:
    """`Tue 5 Jan 03:00`"""
    local = moment.astimezone(zone(time_zone))
    return f"{_DAYS[local.weekday()]} {local.day} {_MONTHS[local.month - 1]} {local:%H:%M}"


def local_window(start: datetime, end: datetime | None, time_zone: str, now: datetime) -> str:
    """A window that is open starts `now`, which is left out so that the words stay the same."""
    opens = local_time(start, time_zone)
    if end is None:
        return opens
    closes = local_time(end, time_zone)
    if start <= now:
        return f"open until {closes}"
    day, _, clock = closes.rpartition(" ")
    return f"{opens} to {clock if opens.startswith(day) else closes}"


def duration(minutes: int) -> str:
    """`2 h 30 min`"""
    hours, rest = divmod(minutes, 60)
    return " ".join([f"{hours:,} h"] * bool(hours) + [f"{rest} min"] * bool(rest or not hours))
