apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: profile-in-use}
spec:
  extends: cloud
  documents:
    Cluster/lab: {$copy: Cluster/eu-1, spec: {template: null, profiles: [base@2.0.0]}}
  cases:
    - name: each links a version of its own
      state: {}
      expect: []
    - name: a cluster links the template's version
      state:
        Cluster/lab: {spec: {profiles: [base@1.0.0]}}
      expect: [{cluster: lab, severity: error, message: standard}]
    - name: the template moves to the cluster's version
      after:
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: [{cluster: lab}]
