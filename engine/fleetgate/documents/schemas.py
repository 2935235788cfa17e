"""Checking a document against its JSON Schema."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import jsonschema_rs
import semver

from fleetgate.documents.scalars import respelt
from fleetgate.model.schedule import parse_moment, weekday
from fleetgate.model.values import Value, as_text, dig
from fleetgate.model.version import parse_version
from fleetgate.shipped import SCHEMAS


def compile_pattern(pattern: str) -> Any:
    """A user's RE2 pattern, or None if it is not one."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error:
        return None


def _is_glob(text: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([text])
    except ValueError:
        return False
    return True


FORMATS: dict[str, Callable[[str], bool]] = {
    "glob": _is_glob,
    "kubernetes-version": lambda text: parse_version(text) is not None,
    "re2": lambda text: compile_pattern(text) is not None,
    "semantic-version": semver.Version.is_valid,
    "timestamp": lambda text: parse_moment(text) is not None,
    "weekday": lambda text: weekday(text) is not None,
}


@cache
def schema(name: str) -> dict[str, Any]:
    loaded: dict[str, Any] = json.loads((SCHEMAS / f"{name}.json").read_bytes())
    return loaded


@cache
def _validator(name: str) -> Any:
    return jsonschema_rs.Draft202012Validator(schema(name), formats=FORMATS, validate_formats=True)


def conforms(name: str, data: Value) -> bool:
    """Whether a document fits its schema, once its scalars are read as their fields ask."""
    validator = _validator(name)
    if validator.is_valid(data):
        return True
    retype(validator, data)
    return bool(validator.is_valid(data))


def retype(validator: Any, data: Value) -> None:
    """Give text fields their text, and others their `True` or `08`. Drop fields left blank."""
    mismatches = [
        (error.instance_path, error.kind.types, "additionalProperties" in error.schema_path[-2:])
        for error in validator.iter_errors(data)
        if isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Type) and error.instance_path
    ]
    for path, types, is_entry in mismatches:
        parent = data
        for key in path[:-1]:
            parent = dig(parent, str(key) if isinstance(parent, dict) else key)
        key = str(path[-1]) if isinstance(parent, dict) else path[-1]
        value = dig(parent, key)
        if value is None and is_entry and "string" in types:
            parent[key] = ""
        elif value is None and isinstance(parent, dict):
            parent.pop(key, None)
        elif isinstance(value, str):
            parent[key] = respelt(value)
        elif isinstance(value, int | float) and "string" in types:
            parent[key] = as_text(value)
