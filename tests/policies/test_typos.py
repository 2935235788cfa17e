"""A typo anywhere in a user's policy blocks, and points at its own line."""

import pytest

from support.repo import rules

POLICY = """\
apiVersion: fleetgate/v1
kind: Policy
metadata: {name: own}
spec:
  severity: warning
  target: Pool
  operations: [CREATE, UPDATE]
  matchConditions:
    - name: prod
      expression: "'env' in cluster.labels && cluster.labels.env == 'prod'"
  variables:
    - name: least
      expression: cluster.controlPlane.replicas - 2
    - name: most
      expression: variables.least * 100
  validations:
    - forEach: cluster.pools
      expression: item.replicas < variables.most && pool.name.startsWith('')
      fieldPath: item.replicas
      messageExpression: "'Too large: ' + pool.name"
      fixExpression: "'Shrink it to ' + string(variables.most)"
"""

TYPOS = [
    ("fleetgate/v1", "fleetgate/v2"),
    ("kind: Policy", "kind: Polcy"),
    ("severity:", "severty:"),
    ("warning", "warn"),
    ("target: Pool", "target: pool"),
    ("UPDATE", "UPDATES"),
    ("matchConditions", "matchCondition"),
    ("'env' in", "'env in"),
    ("in cluster.labels", "in cluster.lables"),
    ("in cluster.labels", "in clusters.labels"),
    ("labels.env ==", "labels.env ="),
    ("labels.env ==", "labels.evn =="),
    ("cluster.labels.env == 'prod'", "cluster.labels.env"),
    ("controlPlane.replicas", "controlPlane.replica"),
    ("cluster.controlPlane.replicas", "variables.most"),
    ("variables.least * 100", "variables.laest * 100"),
    ("variables.least * 100", "least * 100"),
    ("variables.least * 100", "variables.least * '100'"),
    ("validations", "validation"),
    ("forEach:", "foreach:"),
    ("cluster.pools", "cluster.pool"),
    ("cluster.pools", "cluster.name"),
    ("item.replicas <", "item.replica <"),
    ("item.replicas <", "items.replicas <"),
    ("item.replicas <", "profile.name <"),
    ("item.replicas <", "(item.replicas <"),
    ("most && pool", "most and pool"),
    ("startsWith", "startswith"),
    ("fieldPath: item.replicas", "fieldPath: itme.replicas"),
    ("fieldPath: item.replicas", "fieldPath: pool.replica"),
    ("' + pool.name", "' + pool.nmae"),
    ("' + pool.name", "' pool.name"),
    ("string(variables.most)", "str(variables.most)"),
    ("string(variables.most)", "string(variables.mots)"),
]


def test_the_policy_is_sound(cloud, engine):
    report = cloud.write("own.yaml", POLICY).validate()
    assert report.verdict == "pass"
    assert not rules(report) & {"own", "policy-unused"}


@pytest.mark.parametrize(("right", "wrong"), TYPOS)
def test_a_typo(cloud, engine, right, wrong):
    line = POLICY[: POLICY.index(right)].count("\n") + 1
    report = cloud.write("own.yaml", POLICY).sub("own.yaml", right, wrong).plan()
    errors = [finding for finding in report.findings if finding.severity == "error"]
    assert [(finding.file, finding.line) for finding in errors] == [("own.yaml", line)]
    assert errors[0].rule in ("schema-invalid", "policy-invalid")
