"""The report as JSON."""

import json
import re

import msgspec
from msgspec.structs import replace

from fleetgate.model.report import Report
from fleetgate.reports.waiver import full_fix, is_offered

_BEYOND_ASCII = re.compile(r"[^ -~]+")


def render(report: Report) -> str:
    findings = tuple(
        replace(finding, fix=full_fix(finding, report.now)) if is_offered(finding) else finding
        for finding in report.findings
    )
    return encode(replace(report, findings=findings))


def encode(value: object) -> str:
    """One line that is safe to print in a terminal or a log, and decodes to exactly `value`."""
    text = msgspec.json.encode(value).decode()
    # The first two tests take no time, and nearly always settle it.
    if "\x7f" in text or not (text.isascii() or text.isprintable()):
        text = _BEYOND_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], text)
    return text.replace("##", r"#\u0023") + "\n"
