apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: release-not-latest}
spec:
  extends: cloud
  documents:
    ClusterProfile/base@2.1.0: {$copy: ClusterProfile/base@2.0.0}
  cases:
    - name: it lands on an older release
      after: &older
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: [{cluster: eu-1, severity: warning, fix: base@2.1.0}]
    - name: it lands on the latest
      after:
        ClusterTemplate/standard: {spec: {profiles: [base@2.1.0]}}
      expect: []
    - name: the later one is withdrawn
      before:
        ClusterProfile/base@2.1.0: {metadata: {annotations: {fleetgate/withdrawn: It breaks DNS.}}}
      after: *older
      expect: []
