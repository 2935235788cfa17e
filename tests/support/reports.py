"""Reports built by hand, and a comment read back as GitHub would show it."""

from dataclasses import dataclass, field
from datetime import timedelta
from html.parser import HTMLParser

import cmarkgfm

from fleetgate.model.plan import ClusterPlan, FieldChange, State, Step
from fleetgate.model.report import Checked, Finding, Report, Revision
from support.repo import NOW

OPENS = NOW + timedelta(hours=14)


def finding(**changes):
    usual = {
        "rule": "track-skipped",
        "severity": "error",
        "cluster": "eu-1",
        "file": "templates/standard.yaml",
        "line": 7,
        "message": "It skips 1.35.",
        "fix": "Move to 1.35 first.",
    }
    return Finding(**usual | changes)


def edited(name, path="workerPools[general].diskGiB", old="40", new="80", action="repave", **more):
    """A cluster with one changed field, and the one step that it causes."""
    state = State("1.34.11", ("base@1.0.0",))
    step = Step(pool="general", action=action, nodes=3, nodes_before=3, minutes=30, causes=(path,))
    usual = {
        "impact": action,
        "before": state,
        "after": state,
        "nodes": 3 * (action == "repave"),
        "steps": (step,),
        "fields": (FieldChange(path, old, new, action),),
    }
    return ClusterPlan(name=name, **usual | more)


def report(findings=(), clusters=(), **changes):
    standing = {f.severity for f in findings if not f.waived}
    usual = {
        "command": "plan",
        "verdict": "blocked"
        if "error" in standing
        else "review"
        if "review" in standing
        else "pass",
        "now": NOW,
        "engine": "cpp",
        "base": Revision("main", "a" * 40),
        "head": Revision("change", "b" * 40),
        "checked": Checked(files=50, clusters=max(40, len(clusters)), rules=60),
    }
    return Report(findings=tuple(findings), clusters=tuple(clusters), **usual | changes)


@dataclass
class Element:
    tag: str
    attributes: dict
    children: list = field(default_factory=list)

    def all(self, *tags):
        """The elements inside it, in order."""
        found = []
        for child in self.children:
            if isinstance(child, Element):
                found += [child] * (not tags or child.tag in tags) + child.all(*tags)
        return found

    def text(self, without=()):
        if self.tag in without:
            return " "
        return "".join(c if isinstance(c, str) else c.text(without) for c in self.children)

    def rows(self):
        """A table's cells by their column's title."""
        titles, *rows = ([cell.text() for cell in row.all("th", "td")] for row in self.all("tr"))
        return [dict(zip(titles, row, strict=True)) for row in rows]


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open = [Element("body", {})]

    def handle_starttag(self, tag, attributes):
        element = Element(tag, dict(attributes), ["\n"] * (tag == "br"))
        self.open[-1].children.append(element)
        if tag not in ("br", "hr"):
            self.open.append(element)

    def handle_startendtag(self, tag, attributes):
        self.handle_starttag(tag, attributes)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)

    def handle_comment(self, data):
        self.open[-1].children.append(Element("comment", {}))


def shown(markdown):
    """Through GitHub's own parser with raw HTML let through, so that none can hide."""
    options = cmarkgfm.Options.CMARK_OPT_UNSAFE | cmarkgfm.Options.CMARK_OPT_FOOTNOTES
    reader = _Reader()
    reader.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, options))
    (body,) = reader.open
    return body
