"""Holds the stand-in for GitHub, and its callers, to GitHub's OpenAPI description."""

import json

from jsonschema import Draft4Validator


class Contract:
    def __init__(self, path):
        description = json.loads(path.read_bytes())
        self._paths, self._components = description["paths"], description["components"]
        self._schemas = _with_nulls(self._components["schemas"])

    def hold(self, call, code, body, headers):
        """Checks a request, and gives the reply with every field that GitHub's example has."""
        operation = self._paths[f"/repos/{{owner}}/{{repo}}/{call.template}"][call.verb.lower()]
        parameters = {p["name"]: p for p in map(self._follow, operation["parameters"])}
        for name, value in call.query.items():
            assert name in parameters, f"{call.template} takes no {name}"
            self._check(int(value) if value.isdigit() else value, parameters[name]["schema"])
        if call.body is not None:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            self._check(call.body, _with_nulls(schema) | {"additionalProperties": False})
        if code >= 400:
            self._check(body, self._schemas["basic-error"])
            return code, body, headers
        content = operation["responses"][str(code)]["content"]["application/json"]
        example = self._follow(next(iter(content["examples"].values())))["value"]
        full = self._filled(body, example, content["schema"])
        self._check(full, content["schema"])
        return code, full, headers

    def _filled(self, ours, example, schema):
        schema = self._follow(schema)
        if isinstance(ours, list):
            return [self._filled(item, example[0], schema["items"]) for item in ours]
        if not isinstance(ours, dict):
            return ours
        fields = schema["properties"]
        assert ours.keys() <= fields.keys(), f"GitHub has no {ours.keys() - fields.keys()}"
        full = {key: self._filled(ours[key], example.get(key), fields[key]) for key in ours}
        # Some lists in the examples, such as a pull request's labels, lag behind their schemas.
        return {key: [] if isinstance(v, list) else v for key, v in example.items()} | full

    def _follow(self, item):
        if "$ref" not in item:
            return item
        *_, section, name = item["$ref"].split("/")
        return self._components[section][name]

    def _check(self, value, schema):
        Draft4Validator({"allOf": [schema], "components": {"schemas": self._schemas}}).validate(
            value
        )


def _with_nulls(schema):
    """OpenAPI 3.0's `nullable`, in JSON Schema's terms."""
    if isinstance(schema, list):
        return [_with_nulls(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    plain = {key: _with_nulls(value) for key, value in schema.items()}
    return {"anyOf": [{"type": "null"}, plain]} if schema.get("nullable") is True else plain
