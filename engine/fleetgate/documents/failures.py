"""Why a file does not parse, in words that name the cause."""

import re
from io import StringIO
from itertools import islice
from typing import Any

from msgspec import Struct

DEEPEST = 100

# What pasting leaves behind, where libyaml's own words would not name it.
_SLIPS = (
    (r"^ *```", "This line is a Markdown code fence.", "Delete it, and the one that closes it."),
    (r"^[ -]*\xa0|:\xa0", "This line has a no-break space.", "Retype it with ordinary spaces."),
    (r"^\s*(//|/\*)", "This line is a comment that JSON does not have.", "Delete it."),
)


class Failure(Struct, frozen=True):
    """Its words never quote a value, since a file that does not parse cannot be masked."""

    cause: str
    fix: str
    line: int
    rule: str = "yaml-invalid"


class Unparsable(Exception):
    def __init__(self, cause: str, fix: str, line: int, rule: str = "yaml-invalid") -> None:
        super().__init__(cause, fix, line, rule)
        self.cause, self.fix, self.line, self.rule = cause, fix, line, rule

    @property
    def failure(self) -> Failure:
        return Failure(self.cause, self.fix, self.line, self.rule)


def past_limit(cause: str, line: int) -> Unparsable:
    return Unparsable(cause, "Split the file, or simplify this value.", line, "input-limit")


def line_of(text: str, number: int) -> str:
    """Without splitting the rest, which may be millions of lines."""
    return next(islice(StringIO(text), number - 1, None), "").rstrip("\r\n")


def explain(error: Any, text: str) -> Unparsable:
    found = min(error.problem_mark.line, text.rstrip("\n").count("\n"))
    lines = {row: line_of(text, row + 1) for row in (found, max(found - 1, 0))}
    for row, line in lines.items():
        for pattern, cause, fix in _SLIPS:
            if re.search(pattern, line):
                return Unparsable(cause, fix, row + 1)
    if "nesting" in str(error.problem):
        # libyaml looks ahead, and can meet its own limit before we meet ours.
        return past_limit(f"Values are nested more than {DEEPEST} deep.", found + 1)
    if re.match(r" *\t", lines[found]):
        return Unparsable("This line is indented with a tab.", "Indent with spaces.", found + 1)
    begun = min(error.context_mark.line, found) if error.context_mark else found
    if error.context == "while scanning a quoted scalar" and "unexpected" in error.problem:
        return Unparsable("A quote opened here is never closed.", "Close the quote.", begun + 1)
    context = f" {error.context} that begins on line {begun + 1}" if error.context else ""
    return Unparsable(
        f"This is not valid YAML: {error.problem}{context}.",
        "Check the indentation, brackets and quotes here and on the lines above."
        " Quote text that has `: ` in it or starts with a symbol.",
        (begun if error.context == "while scanning a simple key" else found) + 1,
    )
