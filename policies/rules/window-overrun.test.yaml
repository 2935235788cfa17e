apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: window-overrun}
spec:
  extends: cloud
  cases:
    # At 10 minutes a node, the sample's 15 nodes take 150 of the window's 240 minutes.
    - name: the upgrade fits
      after: &upgrade
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: []
    - name: it fits exactly
      before: {fleetgate.yaml: {minutesPerNode: 16}}
      after: *upgrade
      expect: []
    - name: nodes take longer
      before: {fleetgate.yaml: {minutesPerNode: 20}}
      after: *upgrade
      expect: [{cluster: eu-1, severity: warning, message: "300 minutes, and its window has 240"}]
    - name: a repave on merge has no window to overrun
      before: {fleetgate.yaml: {minutesPerNode: 60}}
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: general, diskGiB: 200}]}}
      expect: []
