"""Lines for a terminal of 80 columns."""

import re

from fleetgate.reports.inert import for_terminal

WIDTH = 80

# A command in backticks stays on one line, so that it can be copied.
_WORD = re.compile(r"(?:`[^`]*`|[^ ])+")


def wrapped(text: str, lead: str = "", indent: int | None = None) -> list[str]:
    """Inert lines. The first begins with `lead`, and the rest hang under its end."""
    margin = " " * (len(lead) if indent is None else indent)
    lines: list[str] = []
    for word in _WORD.findall(for_terminal(text)):
        if lines and len(lines[-1]) + len(word) < WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append((margin if lines else lead) + word)
    return lines or [lead.rstrip()]
