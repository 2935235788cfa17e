apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: waiver-expired}
spec:
  extends: cloud
  documents:
    Waiver/swap: {spec: {rule: control-plane-size, clusters: [eu-1], reason: A host swap., expires: 2027-01-04}}
    Cluster/eu-1: {spec: {controlPlane: {replicas: 4}}}
  cases:
    - name: its last day counts
      now: 2027-01-04T23:59:59Z
      state: {}
      expect: [{rule: control-plane-size, waived: true}]
    - name: the day after, it lifts nothing
      now: 2027-01-05T00:00:00Z
      state: {}
      expect: [{severity: warning, field: spec.expires}, {rule: control-plane-size}]
