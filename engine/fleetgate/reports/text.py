"""The report for a terminal."""

from fleetgate.model.report import Report
from fleetgate.reports.round import rounds_text
from fleetgate.reports.sentences import in_full
from fleetgate.reports.summary import headline
from fleetgate.reports.terminal import wrapped


def render(report: Report) -> str:
    lines = wrapped(headline(report))
    for f in report.findings[:50]:
        lines += wrapped(f"{f.severity}[{f.rule}]: {f.file}:{f.line}: {in_full(f)} {f.fix}", "", 2)
    for plan in report.clusters[:50]:
        lines += wrapped(f"{plan.name}: {plan.impact}")
    return "\n".join(lines) + "\n" + rounds_text(report.rounds)
