apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: year-end-freeze}
spec:
  extends: cloud
  cases:
    - name: an upgrade merges before the freeze, and its window opens inside it
      now: 2026-12-14T12:00:00Z
      after: &upgrade
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: [{cluster: eu-1, message: "2026-12-15T03:00:00Z"}]
    - name: it merges inside the freeze, and its window opens in January
      now: 2026-12-31T12:00:00Z
      after: *upgrade
      expect: []
    - name: a repave on merge
      now: 2026-12-20T12:00:00Z
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: data, diskGiB: 200}]}}
      expect: [{cluster: eu-1}]
    - name: a pool may still grow
      now: 2026-12-20T12:00:00Z
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: general, replicas: 20}]}}
      expect: []
