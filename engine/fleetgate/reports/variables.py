"""The table of `vars`, and the account that `assign` gives."""

from collections import Counter
from collections.abc import Sequence

import msgspec
from rich.cells import cell_len

from fleetgate.model.masking import show
from fleetgate.model.spelling import count, listing
from fleetgate.model.values import Value
from fleetgate.model.variable_table import ClusterEdit, VariableRow, VariableTable
from fleetgate.reports.inert import for_terminal

_HEADINGS = ("PROFILE / VARIABLE", "CLUSTER", "RUNNING", "HERE", "DEFAULT", "STATUS")
# A longer cell pushes its own row aside, and not the whole column.
_WIDEST = 40
_MOST_WAITING = 10


def render(table: VariableTable, output_format: str) -> str:
    if output_format == "json":
        return msgspec.json.format(msgspec.json.encode(table)).decode() + "\n"
    rows = table.variables
    if not rows:
        return _lines(["No variables to show.", *table.notes])
    cells = [_HEADINGS, *(tuple(map(for_terminal, _cells(row))) for row in rows)]
    widths = [min(max(map(_width, column)), _WIDEST) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(_padded, row, widths)).rstrip() for row in cells]
    totals = ", ".join(
        f"{n:,} {name}" for name, n in sorted(Counter(r.status for r in rows).items())
    )
    running = (
        f"Running values are those on {table.base}; * marks a change."
        if table.base
        else "There is no default branch to take running values from."
    )
    return "\n".join([*lines, "", _lines([f"{totals}. {running}", *table.notes])])


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))


def _cells(row: VariableRow) -> tuple[str, ...]:
    return (
        f"{row.profile} / {row.variable}" if row.profile else row.variable,
        row.cluster,
        _cell(row.running),
        _cell(row.value) + " *" * row.changed,
        _cell(row.default),
        f"{row.status}: {row.reason}" if row.reason else row.status,
    )


def _cell(value: Value) -> str:
    return "-" if value is msgspec.UNSET else show(value) or ""


def render_edits(edits: Sequence[ClusterEdit], notes: Sequence[str], *, dry_run: bool) -> str:
    changed = [edit for edit in edits if edit.entries]
    lines = [line for edit in changed for line in _difference(edit)] if dry_run else []
    if changed:
        verb, files = "Would change" if dry_run else "Changed", sorted({e.file for e in changed})
        lines.append(
            f"{verb} {len(changed):,} of {count(len(edits), 'cluster')}: {listing(files, 3)}."
        )
    else:
        lines.append(f"Nothing to change in {count(len(edits), 'cluster')}.")
    dropped = sorted({entry.name for e in changed for entry in e.entries if entry.new is None})
    if dropped and not dry_run:
        lines.append(f"Dropped {listing(dropped, 20)}.")
    waiting = [f"{edit.cluster} is not ready: {edit.waiting}" for edit in edits if edit.waiting]
    lines += waiting[:_MOST_WAITING]
    if len(waiting) > _MOST_WAITING:
        more = len(waiting) - _MOST_WAITING
        lines.append(f"Nor are {more:,} more. `fleetgate vars --pending` lists them.")
    return _lines([*lines, *notes])


def _difference(edit: ClusterEdit) -> list[str]:
    """By entry and not by line, because a line may hold a secret beside what changes."""
    lines = [f"@@ {edit.cluster} in {edit.file}"]
    for entry in edit.entries:
        sides = (("-", entry.old), ("+", entry.new))
        lines += [f"{sign} {entry.name}: {value}" for sign, value in sides if value is not None]
    return [*lines, ""]


def _lines(lines: Sequence[str]) -> str:
    return "".join(for_terminal(line) + "\n" for line in lines)
