apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: policy-invalid}
spec:
  extends: cloud
  cases:
    - name: it does not compile
      state:
        Policy/own: {spec: {validations: [{expression: "cluster.name =="}]}}
      expect: [{document: Policy/own, field: "spec.validations[0].expression"}]
    - name: it fails while it runs, once for all clusters
      state:
        Cluster/eu-2: {$copy: Cluster/eu-1}
        Policy/own: {spec: {validations: [{expression: "cluster.labels.team == 'web'"}]}}
      expect: [{message: fails on eu-1}]
    - name: it gives no boolean, and is an error though the policy only warns
      state:
        Policy/own: {spec: {severity: warning, validations: [{expression: cluster.name}]}}
      expect: [{message: true or false, severity: error}]
    - name: a repair
      before:
        Policy/own: {spec: {validations: [{expression: "cluster.name =="}]}}
      after:
        Policy/own: {spec: {validations: [{expression: "cluster.name != ''"}]}}
      expect: []
