apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: track-unsupported}
spec:
  extends: cloud
  cases:
    # Upstream ends 1.35 on 2027-02-28, and three months on is 2027-05-28.
    - {name: 61 days are left, now: 2027-03-28T12:00:00Z, state: {}, expect: []}
    - name: 60 days are left
      now: 2027-03-29T12:00:00Z
      state: {}
      expect: [{cluster: eu-1, severity: warning, message: ends on 2027-05-28}]
    - {name: it is past, now: 2027-05-29T12:00:00Z, state: {}, expect: [{message: ended}]}
    - name: a track older than the table
      state:
        ClusterProfile/base@1.0.0: {spec: {packs: [{name: kubernetes, version: 1.12.10}]}}
      expect: [{message: ended}]
    - name: a track newer than the table
      state:
        ClusterProfile/base@1.0.0: {spec: {packs: [{name: kubernetes, version: 1.60.0}]}}
      expect: []
