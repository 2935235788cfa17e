"""When an API stops being served, and what to use instead."""

from functools import cache

from fleetgate.documents.tables import removals


def removed_in(api_version: str, kind: str) -> int:
    """The first minor that does not serve it."""
    return int(removals()[api_version, kind].removed_in.partition(".")[2])


@cache
def replacement(api_version: str, kind: str, minor: int) -> str:
    """One that this minor still serves, or nothing if the kind is gone."""
    while (api_version, kind) in removals() and removed_in(api_version, kind) <= minor:
        api_version = removals()[api_version, kind].replacement
    return api_version
