"""The JSON report's schema, generated from the model."""

import json
import re
from inspect import cleandoc
from typing import Any

import msgspec

from fleetgate.model.report import Report


def report_schema() -> str:
    """The text of `schemas/Report.json`."""
    definitions = msgspec.json.schema(Report)["$defs"]
    _describe(msgspec.inspect.type_info(Report), definitions)
    top = definitions.pop("Report")
    top["properties"]["version"] = {"const": 1}
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **top}
    return json.dumps({**schema, "$defs": dict(sorted(definitions.items()))}, indent=2) + "\n"


def _describe(kind: msgspec.inspect.Type, definitions: dict[str, Any]) -> None:
    """msgspec describes what it would read. This is what it writes, under the JSON names."""
    if isinstance(kind, msgspec.inspect.UnionType):
        for member in kind.types:
            _describe(member, definitions)
    elif isinstance(kind, msgspec.inspect.CollectionType):
        _describe(kind.item_type, definitions)
    elif isinstance(kind, msgspec.inspect.StructType):
        definition = definitions[kind.cls.__name__]
        if not kind.cls.__struct_config__.omit_defaults:
            definition["required"] = [field.encode_name for field in kind.fields]
        names = {f"`{field.name}`": f"`{field.encode_name}`" for field in kind.fields}
        if words := " ".join(cleandoc(kind.cls.__doc__ or "").split()):
            words = re.sub(r"`\w+`", lambda name: names.get(name[0], name[0]), words)
            definition["description"] = re.sub(r"\bNone\b", "null", words)
        for field in kind.fields:
            _describe(field.type, definitions)


if __name__ == "__main__":
    print(report_schema(), end="")
