"""The comment's errors, approvals, warnings and waivers."""

from itertools import count as counting

from fleetgate.model.report import Report
from fleetgate.model.spelling import count, listing
from fleetgate.reports import sentences
from fleetgate.reports.comment.page import Page, bullets, folded
from fleetgate.reports.groups import Cause, RuleGroup, Standing, by_rule, count_causes
from fleetgate.reports.inert import code_block
from fleetgate.reports.waiver import INSTRUCTION, waiver_for


def errors(report: Report, page: Page) -> list[str]:
    blocks, numbers = [], counting(1)
    for group in _groups(report, "error", page.detail.errors, "error", page):
        for cause in group.causes:
            blocks.append(f"#### {next(numbers)}. {page.prose(cause.example.message)}")
            fix = f"{page.prose(cause.example.fix)} {sentences.caveat(cause, page.code)}"
            blocks += bullets([_where(cause, page), f"**Fix:** {fix.rstrip()}"])
        if group.cut:
            blocks.append(sentences.rest_of(group, "error", page.code))
        blocks += _waiver(group, report, page)
    return blocks


def _waiver(group: RuleGroup, report: Report, page: Page) -> list[str]:
    text = waiver_for(group.findings, report.now, page.detail.waived_by_name)
    if not text:
        return []
    if not page.detail.waived_by_name:
        page.leave_out(1, "ready-made Waiver")
        return []
    return [folded("Or waive it", [INSTRUCTION, code_block(text, "yaml")])]


def approval(report: Report, page: Page) -> list[str]:
    points = _points(report, "review", "review point", page)
    if not points:
        return []
    title = "What was approved" if report.approval.given_by and report.approval.satisfied else ""
    who = sentences.approvers(report, page.code, page.detail.causes)
    return [
        f"#### {title or 'What needs approval'}",
        *bullets(points),
        *["<br>".join(who)] * bool(who),
    ]


def warnings(report: Report, page: Page) -> list[str]:
    points = _points(report, "warning", "warning", page)
    title = count(count_causes(report.findings, "warning"), "warning")
    return [folded(title, bullets(points))] if points else []


def waived(report: Report, page: Page) -> list[str]:
    points = _points(report, "waived", "waived finding", page)
    title = count(sum(finding.waived for finding in report.findings), "waived finding")
    return [folded(title, bullets(points))] if points else []


def passed_over(report: Report, page: Page) -> list[str]:
    entries = page.first(report.passed_over, page.detail.causes, "skipped file")
    lines = [f"{page.code(entry.file)}: {page.prose(entry.reason)}" for entry in entries]
    title = f"{count(len(report.passed_over), 'file')} passed over"
    return [folded(title, bullets(lines))] if lines else []


def _groups(
    report: Report, standing: Standing, most: int, noun: str, page: Page
) -> list[RuleGroup]:
    groups = by_rule(report.findings, standing, most)
    shown = groups[: page.detail.rules if most else 0]
    total = sum(len(group.causes) + len(group.cut) for group in groups)
    page.leave_out(total - sum(len(group.causes) for group in shown), noun)
    return shown


def _points(report: Report, standing: Standing, noun: str, page: Page) -> list[str]:
    points = []
    for group in _groups(report, standing, page.detail.causes, noun, page):
        fixes = set()
        for cause in group.causes:
            lines = [page.prose(cause.example.message), _where(cause, page)]
            if not cause.exact:
                lines[0] += f" {sentences.caveat(cause, page.code)}"
            if cause.waivers:
                lines.append(f"Waived by {sentences.names(cause.waivers, page.code, 3)}.")
            elif cause.example.fix not in fixes:
                fixes.add(cause.example.fix)
                lines.append(page.prose(cause.example.fix))
            points.append("<br>".join(lines))
        if group.cut:
            points.append(sentences.rest_of(group, noun, page.code))
    return points


def _where(cause: Cause, page: Page) -> str:
    most = page.detail.names
    spots = [page.link(spot) for spot in cause.spots[: most - 1 or 1]]
    if more := len(cause.spots) - len(spots):
        spots.append(count(more, "more place"))
    clusters = sentences.names(cause.clusters, page.code, most)
    where = f"{page.code(cause.example.rule)} at {listing(spots, len(spots))}"
    return f"{where}, for {clusters}" if clusters else where
