"""The Waiver that a report offers really lifts the error, and no more."""

import json
import re
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from fleetgate import render
from fleetgate.reports.waiver import waiver, waiver_for
from support.repo import NOW, rules
from support.reports import finding, report, shown

EVERYWHERE = """\
apiVersion: fleetgate/v1
kind: Policy
metadata: {name: never}
spec:
  target: MaintenancePolicy
  validations: [{expression: "object.metadata.name != 'unused'"}]
"""


def offered(planned, output_format):
    output = render(planned, output_format)
    if output_format == "markdown":
        return [pre.text() for pre in shown(output).all("pre") if pre.attributes["lang"] == "yaml"]
    if output_format == "json":
        output = "\n".join(found["fix"] for found in json.loads(output)["findings"])
    return re.findall(r"(?ms)^ *apiVersion: fleetgate/v1\n.*?expires: \S+\n", output)


@pytest.mark.parametrize("output_format", ["text", "markdown", "json"])
@pytest.mark.parametrize("name", ["eu-1", "null", "1.30", "a, b: `c` #d ##[e] \\ é\x1b😀'\""])
def test_pasting_and_merging_it_lifts_the_error(cloud, output_format, name):
    spelt = json.dumps(name, ensure_ascii=False)
    cloud.sub("clusters/eu-1.yaml", "name: eu-1", f"name: {spelt}").commit()
    blocked = cloud.branch().link("base@1.0.0", "base@3.0.0").commit().plan(head="change")
    assert rules(blocked, "error") == {"track-skipped"}
    waivers = offered(blocked, output_format)
    assert len(waivers) == (2 if output_format == "json" else 1)

    cloud.git("checkout", "-q", "main")
    for number, text in enumerate(waivers):
        cloud.write(f"waivers/{number}.yaml", text)
    assert cloud.plan().verdict == "review"
    after = cloud.commit().plan(head="change")
    assert rules(after, "error") == set()
    assert {found.cluster for found in after.findings if found.waived} == {name, "us-1"}


def test_a_finding_about_no_cluster(cloud):
    cloud.write("policy.yaml", EVERYWHERE).copy("maintenance/weekly.yaml", "unused.yaml")
    blocked = cloud.sub("unused.yaml", "weekly", "unused").validate()
    assert blocked.verdict == "blocked"
    (text,) = offered(blocked, "markdown")
    assert "selector: {}" in text
    assert cloud.write("waiver.yaml", text).validate().verdict == "pass"


@pytest.mark.parametrize("how", [{"waivable": False}, {"severity": "review"}, {"waived": True}])
def test_only_an_error_that_can_be_lifted_is_offered_one(how):
    for output_format in ("text", "markdown", "json"):
        assert offered(report([finding(**how)]), output_format) == []


def test_too_many_clusters_never_widen_it_to_the_fleet():
    text = waiver_for([finding(cluster=f"c{n:03}") for n in range(100)], NOW, 9)
    assert text.startswith("# The first 9 of 100 clusters.")
    assert YAML(typ="safe").load(text)["spec"]["clusters"] == [f"c{n:03}" for n in range(9)]


@given(st.text(min_size=1), st.lists(st.text(min_size=1), min_size=1))
def test_any_name_reads_back_exactly(rule, clusters):
    spec = YAML(typ="safe").load(waiver(rule, clusters, NOW))["spec"]
    assert (spec["rule"], spec["clusters"]) == (rule, clusters)


@pytest.mark.parametrize(
    ("today", "expires"),
    [((2027, 1, 1), "2027-02-28"), ((2027, 1, 31), "2027-02-28"), ((2027, 12, 9), "2028-01-31")],
)
def test_it_expires_at_the_end_of_next_month(today, expires):
    assert waiver("a", ["b"], datetime(*today, tzinfo=UTC)).endswith(f"expires: {expires}")
