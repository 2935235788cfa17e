"""The report as a pull-request comment."""

from collections.abc import Callable

from fleetgate.model.place import Side
from fleetgate.model.report import Report
from fleetgate.reports.inert import code, for_markdown
from fleetgate.reports.round import round_markdown
from fleetgate.reports.sentences import in_full
from fleetgate.reports.summary import headline

SourceUrl = Callable[[Side, str, int], str]


def render(report: Report, *, limit: int = 60_000, source_url: SourceUrl | None = None) -> str:
    blocks = [f"### {headline(report)}"]
    for f in report.findings[:50]:
        place = code(f"{f.file}:{f.line}")
        if source_url:
            place = f"[{place}]({source_url(f.side, f.file, f.line)})"
        blocks.append(f"{code(f.rule)} at {place}: {for_markdown(f'{in_full(f)} {f.fix}')}")
    blocks += [f"{code(plan.name)}: {plan.impact}" for plan in report.clusters[:50]]
    blocks += [round_markdown(round_, 20) for round_ in report.rounds]
    while len(blocks) > 1 and len("\n\n".join(blocks)) >= limit:
        blocks.pop()
    return "\n\n".join(blocks) + "\n"
