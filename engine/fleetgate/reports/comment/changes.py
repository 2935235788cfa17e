"""The comment's table of changes, and the steps and fields folded under it."""

import re
from datetime import datetime

from fleetgate.model.plan import STRENGTH, ClusterPlan
from fleetgate.model.report import Report
from fleetgate.model.spelling import count
from fleetgate.reports import breakdown, phrases
from fleetgate.reports.comment.page import Page, bullets, folded
from fleetgate.reports.comment.timeline import timeline
from fleetgate.reports.inert import code, table_row
from fleetgate.reports.round import round_markdown
from fleetgate.reports.rows import Row, rows
from fleetgate.reports.sentences import names
from fleetgate.reports.times import duration

_WIDEST_CELL = 36
_OWNER_AND_KEY = re.compile(r"(\w+\[[^]]{1,20}\])\..+\.([^.]{1,24})")


def changes(report: Report, page: Page) -> list[str]:
    detail = page.detail
    table = rows(report.clusters, detail.rows)
    table = table if detail.rows else list(page.first(table, 0, "table row"))
    blocks = [_table(table, report.now, page)] if table else []
    for round_ in page.first(report.rounds, detail.rounds, "update round"):
        blocks.append(round_markdown(round_, detail.hosts))
    page.leave_out(len(table) - detail.breakdowns, "row breakdown")
    for number, row in enumerate(table[: detail.breakdowns], 1):
        title = "Steps and changed fields"
        if len(table) > 1:
            title += f" of row {number}: {phrases.impact(row)}, {count(len(row.plans), 'cluster')}"
        tables = max(1, detail.step_tables // len(table))
        inside = _steps(row, tables, number <= detail.timelines, report.now, page)
        blocks.append(folded(title, [*inside, *_notes(row, page), *_fields(row, page)]))
    return ["#### What changes", *blocks] if blocks else []


def _table(table: list[Row], now: datetime, page: Page) -> str:
    lines = [
        table_row("Clusters", "From → to", "Impact", "Cause", "Nodes", "Starts (local time)"),
        "|---|---|---|---|--:|---|",
    ]
    for row in table:
        clusters = names([plan.name for plan in row.plans], page.code, page.detail.names - 1 or 1)
        impact = phrases.impact(row)
        lines.append(
            table_row(
                clusters,
                phrases.move(row, _narrow),
                f"**{impact}**" if STRENGTH[row.impact] >= STRENGTH["restart"] else impact,
                phrases.cause(row, _narrow),
                f"{row.nodes:,}" if row.nodes else "",
                "<br>".join(phrases.starts(row, now, page.prose)),
            )
        )
    return "\n".join(lines)


def _narrow(text: str) -> str:
    """Code does not wrap, and a long path would push the last columns out of sight."""
    if len(text) <= _WIDEST_CELL:
        return code(text)
    if path := _OWNER_AND_KEY.fullmatch(text):
        return code("…".join(path.groups()))
    return code(f"{text[: _WIDEST_CELL // 2]}…{text[-_WIDEST_CELL // 2 :]}")


def _steps(row: Row, most: int, charted: bool, now: datetime, page: Page) -> list[str]:
    groups = breakdown.by_steps(row)
    blocks: list[str] = []
    for plans in groups[:most]:
        clusters = names([plan.name for plan in plans], page.code, page.detail.names)
        longest = " (the longest)" * (len(groups) > most and not blocks and plans[0].minutes > 0)
        zone = f" Times are in {page.prose(plans[0].time_zone)}." if plans[0].window_end else ""
        blocks.append(f"**Steps** for {clusters}{longest}{phrases.estimate(plans[0])}.{zone}")
        blocks.append(_step_table(plans[0], now, page))
        if charted and plans is groups[0]:
            blocks += timeline(plans[0], page.detail.steps)
    page.leave_out(sum(map(len, groups[most:])), "per-cluster step list")
    return blocks


def _step_table(plan: ClusterPlan, now: datetime, page: Page) -> str:
    lines = [
        table_row("Step", "Pool", "Action", "Size", "Rollout", "Starts at about", "Takes about"),
        "|--:|---|---|---|---|---|--:|",
    ]
    for number, step in enumerate(page.first(plan.steps, page.detail.steps, "step"), 1):
        lines.append(
            table_row(
                str(number),
                phrases.COMPONENTS if step.pool is None else page.code(step.pool),
                phrases.action(step),
                phrases.size(step),
                phrases.pace(step),
                phrases.step_start(step, plan, now),
                duration(step.minutes) if step.minutes else "",
            )
        )
    return "\n".join(lines)


def _notes(row: Row, page: Page) -> list[str]:
    notes = page.first(breakdown.notes(row), page.detail.notes, "note")
    return bullets([phrases.holder(note, row, page.code) + page.prose(note.text) for note in notes])


def _fields(row: Row, page: Page) -> list[str]:
    lines = [table_row("Changed field", "From → to", "Effect"), "|---|---|---|"]
    fields = page.first(breakdown.fields(row), page.detail.fields, "changed field")
    for field in fields:
        change, effect = field.change, phrases.effect(field)
        path = page.code(change.path) if change.count == 1 else page.prose(change.path)
        lines.append(
            table_row(
                path + phrases.via(change.via, page.code),
                phrases.values(field, row, page.code),
                f"**{effect}**" if field.forcing else effect,
            )
        )
    return ["\n".join(lines)] if fields else []
