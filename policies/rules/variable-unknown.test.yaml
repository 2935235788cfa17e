apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: variable-unknown}
spec:
  extends: cloud
  documents:
    ClusterProfile/base@1.0.0: {spec: {variables: [{name: domain}]}}
    Cluster/eu-1:
      spec: {confirmedFor: [base@1.0.0], variables: {base: {domain: example.com}}}
  cases:
    - name: a declared variable
      state: {}
      expect: []
    - name: a misspelt variable
      state:
        Cluster/eu-1: {spec: {variables: {base: {domian: example.com}}}}
      expect: [{cluster: eu-1, severity: error, field: spec.variables.base.domian, fix: domain}]
    - name: a variable of a profile that is not linked
      state:
        Cluster/eu-1: {spec: {variables: {logs: {days: 7}}}}
      expect: [{message: logs.days}]
