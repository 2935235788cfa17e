from click import unstyle

from fleetgate.model.report import Excerpt
from fleetgate.reports.summary import headline
from fleetgate.reports.text import render
from support.reports import edited, finding, report


def test_an_error_reads_like_a_compiler_s(cloud):
    assert """
error[track-skipped]: Kubernetes goes from 1.34.11 to 1.36.4, which skips 1.35.
  --> templates/standard.yaml:7
 7 |     - base@3.0.0
   |       ^^^^^^^^^^
   = for: eu-1 and us-1
   = fix: Move to 1.35""" in render(cloud.link("base@1.0.0", "base@3.0.0").plan())


def test_it_has_the_comment_s_order_within_80_columns(mixed):
    text = render(mixed)
    marks = ["Blocked", "error[", "review[", "\nrepave: ", "1. repave", "! packs[kubernetes]"]
    marks += ["warning[", "waived[", "= waiver: upgraded-by-hand", "fleetgate checked"]
    places = [text.index(mark) for mark in marks]
    assert places == sorted(places)
    assert max(map(len, text.splitlines())) <= 80
    assert text.endswith(f"\n{headline(mixed)}\n")


def test_colour_changes_nothing_else(mixed):
    assert render(mixed, colour=True) != render(mixed)
    assert unstyle(render(mixed, colour=True)) == render(mixed)


def test_a_command_stays_on_one_line():
    command = "`fleetgate assign a-cluster --set base.podCidr=VALUE --set base.maxPods=VALUE`"
    assert command in render(report([finding(fix=f"To give it its values, run {command}.")]))


def excerpt_of(excerpt):
    lines = render(report([finding(excerpt=excerpt)])).splitlines()
    return [line for line in lines if line.startswith((" 7 |", "   |"))]


def test_the_underline_allows_for_wide_and_escaped_characters():
    assert excerpt_of(Excerpt("東京\x1b: value", 5, 5)) == [
        " 7 | 東京\\x1b: value",
        "   |           ^^^^^",
    ]


def test_a_long_line_is_cut_around_its_underline():
    source, underline = excerpt_of(Excerpt(f"{'x' * 85}: value, {'y' * 60}", 87, 5))
    assert len(source) == 80
    assert source[underline.index("^") : len(underline)] == "value"


def test_a_large_fleet_stays_short_and_says_where_the_rest_is():
    findings = [finding(cluster=f"c{n}", message=f"Fault {n}.") for n in range(2000)]
    text = render(report(findings, [edited(f"c{n}", f"path{n}") for n in range(2000)]))
    assert len(text.splitlines()) < 200
    assert "Not shown: 1,980 more track-skipped errors, on 1,980 clusters." in text
    assert "--format json" in text


def test_a_small_report_is_whole():
    assert "--format json" not in render(report([finding()], [edited("eu-1")]))
