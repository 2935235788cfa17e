"""The bulk reader, held to ruamel.yaml's reading."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from fleetgate.documents.failures import Unparsable
from fleetgate.documents.reader import read
from fleetgate.documents.scalars import core, respelt
from fleetgate.documents.templated import parse_templated
from fleetgate.model.values import as_text, canonical

TRICKY = ["1.30", "0123", "NO", "22:00", "=", "true", "null", "~", "", " a", "a: b", "- x", "<<x"]
texts = st.sampled_from(TRICKY) | st.text(
    st.characters(codec="utf-8", categories=("L", "N", "P", "S", "Zs"), include_characters="\n\t")
)
scalars = st.none() | st.booleans() | st.integers(-(10**17), 10**17) | texts
trees = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=4),
    max_leaves=20,
)


@given(st.lists(st.dictionaries(texts, trees, max_size=4), min_size=1, max_size=3), st.data())
def test_agrees_with_ruamel(documents, data):
    writer = YAML(typ="safe", pure=True)
    writer.default_flow_style = data.draw(st.sampled_from([True, False, None]))
    writer.width = data.draw(st.sampled_from([80, 4096]))
    writer.indent(mapping=data.draw(st.integers(2, 5)))
    shared = [{"first": document, "again": document} for document in documents]
    text = io.StringIO()
    writer.dump_all(shared, text)
    expected = list(YAML(typ="safe", pure=True).load_all(text.getvalue()))
    encoding = data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
    newline = data.draw(st.sampled_from(["\n", "\r\n"]))
    source = text.getvalue().replace("\n", newline).encode(encoding)
    assert canonical(read(source)) == canonical(expected)


@given(st.dictionaries(texts, trees), st.booleans(), st.sampled_from([None, 2, "\t"]))
def test_reads_json(tree, ascii_only, indent):
    source = json.dumps(tree, ensure_ascii=ascii_only, indent=indent).encode()
    assert canonical(read(source)) == canonical([tree])


@given(st.from_regex(r"[-+]?[0-9a-fxo_.eE:]{1,8}|[Tt]rue|FALSE|yes|NO|=", fullmatch=True))
def test_a_scalar_keeps_its_spelling(typed):
    if typed.endswith(":"):
        return
    value = read(f"a: {typed}".encode())[0]["a"]
    assert as_text(value) == typed
    assert (respelt(value) if isinstance(value, str) else value) == core(typed)


def test_merge_keys_follow_yaml():
    source = b"a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 0, <<: [*a, *b]}\nd: {'<<': 1}\n"
    assert read(source) == [YAML(typ="safe").load(source)]


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        (b"a: 1\nb: 2\na: 3\n", 3, "`a` is repeated"),
        (b"a:\n\tb: 1\n", 2, "tab"),
        (b"a: 1\n<<<<<<< HEAD\nb: 1\n=======\n", 2, "conflict marker"),
        (b"a: 1\nb: K\xf6ln\n", 2, "not UTF-8"),
        (b"a: \xc3\xa9\xc3\xa9\xc3\xa9\nb: \x07\n", 2, "control character"),
        (b'a: 1\nb: "open\nc: 2\n', 2, "never closed"),
        (b"a: 1\nb: *nowhere\n", 2, "no finished anchor"),
        (b"a: &a [*a]\n", 1, "no finished anchor"),
        (b"a: &a 1\n---\nb: *a\n", 3, "no finished anchor"),
        (b'{"a": "\\ud83x\\ude4z"}', 1, "not valid YAML"),
        (b"```yaml\na: 1\n```\n", 1, "code fence"),
        ("a:\xa01\nb: 2\n".encode(), 1, "no-break space"),
        (b'{\n  // why\n  "a": 1\n}', 2, "comment"),
        (b'a: 1\nb: "prod\\0x"\n', 2, "NUL"),
        (b"a: {{ x }}\n", 1, "unquoted"),
        (b"a: 1\nb\nc: 2\n", 2, "not valid YAML"),
        (b"a:\n  <<: 1\nb: 2\n", 2, "does not name a mapping"),
    ],
)
def test_a_fault_has_its_line_and_cause(source, line, cause):
    with pytest.raises(Unparsable) as caught:
        read(source)
    assert (caught.value.rule, caught.value.line) == ("yaml-invalid", line)
    assert cause in caught.value.cause


def chain(length, link):
    return "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} {link(i)}\n" for i in range(length))


@pytest.mark.parametrize(
    "text",
    [
        "#" * (16 * 1024 * 1024 + 1),
        "[" * 101 + "]" * 101,
        "[" * 100_000,
        chain(200, lambda i: f"[*a{i}]"),
        chain(30, lambda i: f"[*a{i}, *a{i}]"),
        f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 1000}]",
    ],
    ids=["size", "depth", "unclosed", "depth-by-alias", "nodes-by-alias", "text-by-alias"],
)
def test_past_a_limit(text):
    with pytest.raises(Unparsable) as caught:
        read(text.encode())
    assert caught.value.rule == "input-limit"


def test_at_the_limit_of_depth():
    assert canonical(read(b"[" * 100 + b"]" * 100)) == b"[" * 101 + b"]" * 101


def test_braces_are_text_whether_quoted_or_not():
    parsed = parse_templated('a: {{ .x }}\nb: "{{ .x }}"\n{{ .k }}: x-{{ y "z" }}\n# {{ .c }}\n')
    assert parsed.documents == [{"a": "{{ .x }}", "b": "{{ .x }}", "{{ .k }}": 'x-{{ y "z" }}'}]
    assert parsed.unquoted == {(0, "a")}
