apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: gate-changed}
spec:
  extends: cloud
  documents:
    Policy/own: {spec: {validations: [{expression: size(cluster.pools) > 0}]}}
    ClusterStatus/eu-1:
      spec:
        observedAt: 2027-01-04T09:00:00Z
        hosts: [{name: data-1, pool: data, kubelet: v1.34.11}]
    .github/workflows/fleet.yml: {jobs: {gate: {steps: [{run: fleetgate github}]}}}
  cases:
    - name: a policy changes
      after:
        Policy/own: {spec: {severity: warning}}
      expect: [{severity: review, message: "policy `own` changes"}]
    - {name: a policy is removed, after: {Policy/own: null}, expect: [{message: is removed}]}
    - name: a waiver is added, and does not lift the same change's error
      after:
        Waiver/swap: {spec: {rule: control-plane-size, clusters: [eu-1], reason: A swap., expires: 2027-01-31}}
        Cluster/eu-1: {spec: {controlPlane: {replicas: 4}}}
      expect: [{document: Waiver/swap}, {rule: control-plane-size, severity: error}]
    - name: the settings turn this very rule off
      after:
        fleetgate.yaml: {rules: {gate-changed: "off"}}
      expect: [{document: fleetgate.yaml, field: rules}]
    - name: the workflow stops running fleetgate
      after:
        .github/workflows/fleet.yml: {jobs: {gate: {steps: [{run: "true"}]}}}
      expect: [{document: .github/workflows/fleet.yml}]
    - name: a release is withdrawn
      after:
        ClusterProfile/base@2.0.0: {metadata: {annotations: {fleetgate/withdrawn: It breaks DNS.}}}
      expect: [{message: base@2.0.0 is withdrawn}]
    - name: an observed version that lags Git is raised
      after:
        ClusterStatus/eu-1: {spec: {hosts: [{name: data-1, kubelet: v1.35.8}]}}
      expect: [{cluster: eu-1, message: is raised}]
    - name: it is removed
      after: {ClusterStatus/eu-1: null}
      expect: [{cluster: eu-1, message: is removed}]
    - name: a fresh status with the same versions, a policy's note and another workflow
      after:
        ClusterStatus/eu-1: {spec: {observedAt: 2027-01-04T11:00:00Z}}
        Policy/own: {metadata: {description: Every cluster has workers.}}
        .github/workflows/lint.yml: {jobs: {lint: {steps: [{run: yamllint .}]}}}
      expect: []
