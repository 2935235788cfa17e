"""Which text may stand in YAML without quotes, whoever reads it."""

import re

_WORD = r"[\w./@+=:-]*[\w./@+=-]"
_SAFE = re.compile(rf"(?=\w|\.*/){_WORD}(?: {_WORD})*")
# What YAML 1.1 or 1.2 takes for null, a boolean, a number, a time of day or a date.
_TYPED = re.compile(
    r"null|true|false|yes|no|on|off|y|n"
    r"|[0-9_]+(?:\.[0-9_]*)?(?:e[-+]?[0-9]+)?|0[box][0-9a-f_]+"
    r"|[0-9_]+(?::[0-9]+)+(?:\.[0-9_]*)?|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[t ].*)?",
    re.IGNORECASE,
)


def has_no_syntax(text: str) -> bool:
    """Whether nothing in it could end a scalar or begin another node."""
    return bool(_SAFE.fullmatch(text))


def needs_quotes(text: str) -> bool:
    return not has_no_syntax(text) or bool(_TYPED.fullmatch(text))
