"""Plans Kubernetes fleet upgrades from Git, and blocks the unsafe ones before they merge."""

from importlib import import_module
from typing import TYPE_CHECKING

from fleetgate.errors import CannotCheck

if TYPE_CHECKING:
    from fleetgate.api import plan, validate
    from fleetgate.model.plan import ClusterPlan, Step
    from fleetgate.model.report import Finding, Report
    from fleetgate.reports import render

__all__ = ["CannotCheck", "ClusterPlan", "Finding", "Report", "Step", "plan", "render", "validate"]

# Imported on first use, so that `fleetgate --help` does not pay for the engine.
_HOMES = {
    "plan": "api",
    "validate": "api",
    "render": "reports",
    "ClusterPlan": "model.plan",
    "Step": "model.plan",
    "Finding": "model.report",
    "Report": "model.report",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'fleetgate' has no attribute {name!r}")
    return getattr(import_module(f"fleetgate.{_HOMES[name]}"), name)
