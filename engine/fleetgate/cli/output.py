"""Prints a report, and gives its exit status."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from fleetgate.model.report import Report
from fleetgate.reports import render


@contextmanager
def progress_bar() -> Iterator[None]:
    yield


def emit(text: str) -> None:
    """Always UTF-8, whatever the locale."""
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()


def conclude(report: Report, output_format: str, fail_on: str = "blocked") -> int:
    emit(render(report, output_format))
    return int(report.verdict in ("blocked", fail_on))
