"""MaintenancePolicy."""

from fleetgate.model.place import Document
from fleetgate.model.schedule import DEFAULT_WINDOWS, Maintenance, Window, weekday
from fleetgate.model.values import Value


def read_maintenance(document: Document) -> Maintenance:
    spec = document.data.get("spec", {})
    updates = spec.get("osUpdates", {})
    return Maintenance(
        name=document.data["metadata"]["name"],
        document=document,
        windows=tuple(map(_window, spec.get("windows", ()))) or DEFAULT_WINDOWS,
        time_zone=spec.get("timeZone"),
        security_updates=updates.get("securityUpdates", True),
        automatic_reboots=updates.get("reboots") == "automatic",
    )


def _window(window: Value) -> Window:
    if "cron" in window:
        return Window(window["cron"], window["hours"])
    hour, minute = map(int, window["start"].split(":")[:2])
    days = ",".join(sorted({str(weekday(day)) for day in window["days"]}))
    return Window(f"{minute} {hour} * * {days}", window["hours"], hour * 60 + minute)
