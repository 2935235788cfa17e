apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: policy-unused}
spec:
  extends: cloud
  documents:
    Waiver/swap: {spec: {rule: repave, selector: {env: prod}, reason: Agreed., expires: 2027-01-31}}
    Policy/own:
      spec:
        matchConditions: [{name: prod, expression: "cluster.labels.env == 'prod'"}]
        validations: [{expression: size(cluster.pools) > 0}]
  cases:
    - name: both match a cluster
      state: {}
      expect: []
    - name: a policy matches none
      state:
        Policy/own: {spec: {matchConditions: [{name: prod, expression: "cluster.labels.env == 'production'"}]}}
      expect: [{severity: warning, document: Policy/own}]
    - name: a policy that waits for a change still covers its clusters
      state:
        Policy/own: {spec: {matchConditions: [{name: existed, expression: oldCluster != null}]}}
      expect: []
    - name: a waiver's selector matches none
      state:
        Waiver/swap: {spec: {selector: {env: production}}}
      expect: [{document: Waiver/swap, field: spec.selector}]
    - name: a waiver names no cluster that exists
      state:
        Waiver/swap: {spec: {selector: null, clusters: [eu-9]}}
      expect: [{field: spec.clusters}]
    - name: a waiver names no rule
      state:
        Waiver/swap: {spec: {rule: repaving}}
      expect: [{field: spec.rule, message: "`repave`"}]
    - name: a change deletes the last cluster that a waiver names
      before:
        Cluster/eu-2: {$copy: Cluster/eu-1}
        Waiver/swap: {spec: {selector: null, clusters: [eu-2]}}
      after:
        Cluster/eu-2: null
      expect: [{document: Waiver/swap}]
