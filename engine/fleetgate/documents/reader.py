"""YAML and JSON to plain values, from libyaml's events."""

import json
import re
from collections.abc import Callable
from typing import Any

from yaml import error as yaml_error
from yaml import events, reader
from yaml.cyaml import CParser  # type: ignore[attr-defined]

from fleetgate.documents.failures import DEEPEST, Unparsable, explain, past_limit
from fleetgate.documents.scalars import core, plain
from fleetgate.model.values import Value
from fleetgate.sources.tree import LARGEST_FILE

MOST_NODES = 1_000_000
# Repeating a long text through aliases costs memory too, so it counts as several nodes.
_CHARACTERS_A_NODE = 64

_CONFLICT = re.compile(r"^(?:<{7}|>{7}) ", re.MULTILINE)
_SURROGATE_PAIR = re.compile(r"\\\\|\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})")
_TYPED_TAGS = frozenset(f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool", "null"))
_NO_KEY: Any = object()
_MERGE: Any = object()

Scalar = Callable[[str], Value]
"""What an unquoted scalar means."""


def decode(source: bytes, errors: str = "replace") -> str:
    return source.decode(json.detect_encoding(source), errors)


def event_stream(text: str) -> Callable[[], Any]:
    if text[:1] in "{[" and "\\u" in text:
        # JSON spells a character past U+FFFF as two escapes, which YAML does not.
        text = _SURROGATE_PAIR.sub(
            lambda found: found[0] if len(found[0]) == 2 else json.loads(f'"{found[0]}"'), text
        )
    stream: Callable[[], Any] = CParser(text).get_event
    return stream


def read(source: bytes, scalar: Scalar = plain) -> list[Value]:
    """Each document of a file; an empty one is None."""
    if len(source) > LARGEST_FILE:
        raise past_limit(f"The file is larger than {LARGEST_FILE >> 20} MiB.", 1)
    try:
        text = decode(source, "strict")
    except UnicodeDecodeError as error:
        line = decode(source[: error.start]).count("\n") + 1
        raise Unparsable(
            f"This line has bytes that are not {error.encoding.upper()} text.",
            "Save the file as UTF-8.",
            line,
        ) from None
    return parse(text, scalar)


def parse(text: str, scalar: Scalar = plain) -> list[Value]:
    if ("<<<<<<< " in text or ">>>>>>> " in text) and (marker := _CONFLICT.search(text)):
        raise Unparsable(
            "The file still has a merge conflict marker.",
            "Keep one side of the conflict, and delete the marker lines.",
            text.count("\n", 0, marker.start()) + 1,
        )
    try:
        return _build(event_stream(text), scalar)
    except reader.ReaderError as error:
        raise Unparsable(
            "This line has a control character, which YAML does not allow.",
            "Delete the character, or save the file as UTF-8 text.",
            text.encode()[: error.position].count(b"\n") + 1,
        ) from None
    except yaml_error.MarkedYAMLError as error:
        raise explain(error, text) from None


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _build(next_event: Callable[[], Any], unquoted: Scalar) -> list[Value]:
    """One flat loop, because every node of every fleet file passes through it."""
    scalar, alias = events.ScalarEvent, events.AliasEvent
    mapping_start, mapping_end = events.MappingStartEvent, events.MappingEndEvent
    sequence_start, sequence_end = events.SequenceStartEvent, events.SequenceEndEvent
    documents: list[Value] = []
    anchors = _Anchors()
    above: list[tuple[Any, Any, bool, str | None]] = []
    parent: Any = documents
    key, in_mapping, nodes = _NO_KEY, False, 0
    while event := next_event():
        kind = type(event)
        if kind is scalar:
            value = event.value
            nodes += 1
            if in_mapping and key is _NO_KEY:
                key = _MERGE if value == "<<" and event.implicit[0] else value
                if key in parent:
                    raise _repeated(value, event)
                if event.anchor:
                    anchors.values[event.anchor] = value
                continue
            if event.implicit[0]:
                value = unquoted(value)
            elif "\0" in value:
                # The C++ CEL runtime would cut the text there, and a rule would see only its start.
                raise Unparsable("A value here has a NUL character.", "Delete it.", _line(event))
            elif event.tag in _TYPED_TAGS:
                value = core(value)
            if event.anchor:
                anchors.values[event.anchor] = value
        elif kind is mapping_start or kind is sequence_start:
            if in_mapping and key is _NO_KEY:
                raise _complex_key(event)
            if len(above) >= DEEPEST:
                raise past_limit(f"Values are nested more than {DEEPEST} deep.", _line(event))
            nodes += 1
            above.append((parent, key, in_mapping, event.anchor))
            if event.anchor:
                anchors.values.pop(event.anchor, None)
            in_mapping = kind is mapping_start
            parent, key = {} if in_mapping else [], _NO_KEY
            continue
        elif kind is mapping_end or kind is sequence_end:
            value = _merged(parent, event) if in_mapping and _MERGE in parent else parent
            parent, key, in_mapping, anchor = above.pop()
            if anchor:
                anchors.values[anchor] = value
        elif kind is alias:
            value, size = anchors.follow(event, len(above))
            nodes += size
            if in_mapping and key is _NO_KEY:
                if not isinstance(value, str):
                    raise _complex_key(event)
                if value in parent:
                    raise _repeated(value, event)
                key = value
                continue
        else:
            anchors.values.clear()
            continue
        if nodes > MOST_NODES:
            raise past_limit(
                f"The file has over {MOST_NODES:,} nodes, counting aliases.", _line(event)
            )
        if in_mapping:
            parent[key] = value
            key = _NO_KEY
        else:
            parent.append(value)
    return documents


def _repeated(key: str, event: Any) -> Unparsable:
    return Unparsable(
        f"The key `{key[:80]}` is repeated in one mapping.",
        "Keep one of them. Between documents, put a `---` line.",
        _line(event),
    )


def _complex_key(event: Any) -> Unparsable:
    return Unparsable(
        "A key here is not text. YAML reads an unquoted `{{ ... }}` that way.",
        'Put the value in quotes, as in "{{ .spectro.var.name }}".',
        _line(event),
    )


def _merged(mapping: dict[Any, Value], event: Any) -> dict[str, Value]:
    sources = mapping.pop(_MERGE)
    for source in sources if isinstance(sources, list) else [sources]:
        if not isinstance(source, dict):
            raise Unparsable(
                "The mapping that ends here has a `<<` that does not name a mapping.",
                "Write `<<: *anchor`, with the anchor on a mapping.",
                max(_line(event) - 1, 1),
            )
        for key, value in source.items():
            mapping.setdefault(key, value)
    return mapping


class _Anchors:
    def __init__(self) -> None:
        self.values: dict[str, Value] = {}
        # Each value is kept beside its measure, so that its id is never reused.
        self._measured: dict[int, tuple[int, int, Value]] = {}

    def follow(self, event: Any, depth: int) -> tuple[Value, int]:
        """An alias's value, and how many nodes it stands for."""
        if event.anchor not in self.values:
            raise Unparsable(
                "An alias here has no finished anchor before it in this document.",
                "Define the anchor above its alias, or quote text that starts with `*`.",
                _line(event),
            )
        value = self.values[event.anchor]
        size, height = self._measure(value)
        if depth + height > DEEPEST:
            raise past_limit(f"Values are nested more than {DEEPEST} deep.", _line(event))
        return value, size

    def _measure(self, value: Value) -> tuple[int, int]:
        if not isinstance(value, dict | list):
            return 1 + (len(value) // _CHARACTERS_A_NODE if isinstance(value, str) else 0), 0
        if id(value) not in self._measured:
            inside = [*value, *value.values()] if isinstance(value, dict) else value
            measures = [self._measure(item) for item in inside]
            size = 1 + sum(size for size, _ in measures)
            height = 1 + max((height for _, height in measures), default=0)
            self._measured[id(value)] = size, height, value
        return self._measured[id(value)][:2]
