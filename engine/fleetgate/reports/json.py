"""The report as JSON."""

import msgspec

from fleetgate.model.report import Report


def render(report: Report) -> str:
    return msgspec.json.encode(report).decode() + "\n"
