"""One report to each output format. Each format is one module with a `render` function."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fleetgate.model.report import Report

FORMATS = ("text", "markdown", "json", "sarif", "junit")


def render(report: "Report", output_format: str = "text") -> str:
    if output_format not in FORMATS:
        raise ValueError(f"The formats are {', '.join(FORMATS)}.")
    rendered: str = import_module(f"fleetgate.reports.{output_format}").render(report)
    return rendered
