from junitparser import JUnitXml

from fleetgate import render
from support.reports import finding, report


def suite_of(given):
    (suite,) = JUnitXml.fromstring(render(given, "junit").encode())
    return suite


def test_errors_fail_and_what_a_person_decides_is_skipped(mixed):
    suite = suite_of(mixed)
    cases = {(case.classname.removeprefix("fleetgate."), case.name): case for case in suite}
    assert (suite.tests, suite.failures) == (len(cases), 1)
    (failure,) = cases["track-skipped", "eu-1"].result
    assert failure.message == f"eu-1: {mixed.findings[0].message}"
    assert "At templates/the standard #1.yaml:7" in failure.text
    assert "clusters: [eu-1]" in failure.text
    waived, review = cases["track-skipped", "us-1"], cases["repave", "eu-1"]
    assert waived.is_skipped and "Waived by upgraded-by-hand." in waived.result[0].message
    assert review.is_skipped and "needs approval" in review.result[0].message
    warning = cases["window-overrun", "eu-1"]
    assert warning.is_passed and "estimated" in warning.system_out
    assert cases["downgrade", "no findings"].is_passed


def test_a_passing_report_has_a_passing_case_for_each_rule(edge):
    validated = edge.validate()
    suite = suite_of(validated)
    assert suite.tests == validated.checked.rules
    assert all(case.is_passed for case in suite)


def test_cases_have_distinct_names():
    suite = suite_of(report([finding(), finding(line=9), finding(cluster=None)]))
    assert [case.name for case in suite] == ["eu-1", "eu-1 (2)", "templates/standard.yaml"]
