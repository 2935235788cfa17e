"""YAML with `{{ }}` in it, as pack values and manifests are."""

import re

from msgspec import Struct

from fleetgate.documents.failures import Unparsable
from fleetgate.documents.reader import parse
from fleetgate.documents.scalars import chart_value
from fleetgate.model.values import KeyPath, Value

_BRACES = re.compile(r"\{\{(?:(?!\{\{|\}\}).){0,1000}\}\}")
_COMMENT_LINE = re.compile(r"^[ \t]*#.*\n?", re.MULTILINE)


class Templated(Struct, frozen=True):
    """`unquoted` holds the paths, from the list of documents, of braces that stand alone."""

    documents: list[Value]
    unquoted: frozenset[KeyPath] = frozenset()


def parse_templated(text: str) -> Templated:
    """Parse with each `{{ }}` as text, quoted or not. Empty documents are left out."""
    # Each one is swapped for a number, so it comes back as an int exactly when it was unquoted.
    prefix = next(str(n) for n in range(7_391_004_628, 10**10) if str(n) not in text)
    braces: list[str] = []

    def swap(found: re.Match[str]) -> str:
        braces.append(found[0])
        return f"{prefix}{len(braces) - 1:08}"

    documents = [d for d in parse(_BRACES.sub(swap, text), chart_value) if d is not None]
    if not braces:
        return Templated(documents)
    stand_in = re.compile(prefix + r"([0-9]{8})")
    unquoted: set[KeyPath] = set()

    def put_back(found: re.Match[str]) -> str:
        return braces[int(found[1])] if int(found[1]) < len(braces) else found[0]

    def restore(value: Value, path: KeyPath) -> Value:
        if isinstance(value, dict):
            keys = [stand_in.sub(put_back, key) for key in value]
            if len(set(keys)) < len(keys):
                raise Unparsable("A templated key is repeated.", "Keep one of them.", 1)
            return {k: restore(v, (*path, k)) for k, v in zip(keys, value.values(), strict=True)}
        if isinstance(value, list):
            return [restore(item, (*path, index)) for index, item in enumerate(value)]
        if isinstance(value, int) and stand_in.fullmatch(str(value)):
            unquoted.add(path)
            value = str(value)
        return stand_in.sub(put_back, value) if isinstance(value, str) else value

    return Templated(restore(documents, ()), frozenset(unquoted))


def without_comments(text: str) -> str:
    """Text that does not parse, less what plainly does not matter in it."""
    return _COMMENT_LINE.sub("", text.replace("\r\n", "\n")).rstrip() + "\n"
