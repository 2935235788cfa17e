apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: cloud-changed}
spec:
  extends: cloud
  cases:
    - name: a release for another cloud
      before:
        ClusterProfile/base@2.0.0: {spec: {cloudType: azure}}
      after: &upgrade
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: [{cluster: eu-1, severity: error, message: from aws to azure}]
    - name: a release for the same cloud
      after: *upgrade
      expect: []
