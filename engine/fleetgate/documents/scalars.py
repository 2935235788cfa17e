"""What an unquoted YAML scalar means.

YAML 1.2's core schema, except that a scalar stays text if its type would lose its spelling:
`1.30`, `0123` and `True` are text, while `1.3`, `123` and `true` are not. So any field that
holds text can get it back as typed, and `respelt` gives the rest to fields that want it.
"""

import math
import re
from functools import lru_cache

from fleetgate.model.values import Value, as_text

_WORDS: dict[str, Value] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# Longer integers do not fit CEL's.
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_BASED = re.compile(r"0x[0-9a-fA-F]{1,15}|0o[0-7]{1,20}")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")


def core(text: str) -> Value:
    """The core schema's reading, leaving out infinities and NaN, which JSON cannot hold."""
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _BASED.fullmatch(text):
        return int(text, 0)
    if _FLOAT.fullmatch(text) and math.isfinite(number := float(text)):
        return number
    return text


@lru_cache(maxsize=1 << 16)
def plain(text: str) -> Value:
    value = core(text)
    return value if value is None or as_text(value) == text else text


def chart_value(text: str) -> Value:
    """`plain`, for values that no field gives a type: there, `False` must not become true text."""
    return _WORDS[text] if text in _WORDS else plain(text)


def respelt(text: str) -> Value:
    """The number or boolean in text that `plain` would have kept; other text stays."""
    return core(text) if isinstance(plain(text), str) else text
