apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: on-delete-pending}
spec:
  extends: cloud
  documents:
    Cluster/eu-1: {spec: {workerPools: [{name: data, rollout: {strategy: OnDelete}}]}}
  cases:
    - name: an upgrade leaves its nodes
      after:
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: [{cluster: eu-1, severity: warning, field: "spec.workerPools[data].rollout", message: API firewall}]
    - name: another pool repaves
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: general, diskGiB: 200}]}}
      expect: []
