apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: variable-unassigned}
spec:
  extends: cloud
  documents:
    ClusterProfile/base@1.0.0: &declaring
      spec: {variables: [{name: domain, required: true}, {name: ntp, default: pool.ntp.org}]}
    ClusterProfile/base@2.0.0: *declaring
    Cluster/eu-1:
      spec:
        confirmedFor: [base@1.0.0]
        variables: {base: {domain: example.com, ntp: time.example.com}}
  cases:
    - name: every variable is confirmed and has a value
      state: {}
      expect: []
    - name: a default does not apply until it is written
      state:
        Cluster/eu-1: {spec: {variables: {base: {ntp: null}}}}
      expect: [{cluster: eu-1, severity: error, message: base.ntp, fix: --defaults}]
    - name: a required one is blank
      state:
        Cluster/eu-1: {spec: {variables: {base: {domain: ""}}}}
      expect: [{message: base.domain, fix: --set}]
    - name: an optional one is blank on purpose
      state:
        Cluster/eu-1: {spec: {variables: {base: {ntp: {$replace: null}}}}}
      expect: []
    - name: the profile moves, which is one finding for all variables
      after:
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: [{field: spec.confirmedFor, fix: --confirm}]
    - name: confirmedFor lists a profile that is not linked
      state:
        Cluster/eu-1: {spec: {confirmedFor: [base@1.0.0, base@2.0.0]}}
      expect: [{field: spec.confirmedFor}]
    - name: the template confirms the same declarations
      after:
        ClusterTemplate/standard: &confirming {spec: {profiles: [base@2.0.0], confirmedFor: [base@2.0.0]}}
      expect: []
    - name: the template cannot confirm other declarations
      after:
        ClusterProfile/base@2.0.0: {spec: {variables: [{name: ntp, required: true}]}}
        ClusterTemplate/standard: *confirming
      expect: [{message: cannot confirm}]
    - name: a profile without variables is added
      after:
        ClusterProfile/logs@1.0.0: {spec: {type: addon, packs: [{name: loki, layer: addon, version: 3.5.0}]}}
        ClusterTemplate/standard: {spec: {profiles: [base@1.0.0, logs@1.0.0]}}
      expect: []
---
apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: variable-unassigned-on-cluster-api}
spec:
  rule: variable-unassigned
  extends: cluster-api
  cases:
    - name: a required class variable has no value, and a pool's override does not count
      state:
        ClusterClass/standard:
          spec: {variables: [{name: region, required: true, schema: {openAPIV3Schema: {type: string}}}]}
        Cluster/shop:
          spec:
            topology:
              workers: {machineDeployments: [{name: general, variables: {overrides: [{name: region, value: hel1}]}}]}
      expect: [{cluster: shop, message: region}]
    - name: it has a default
      state:
        ClusterClass/standard:
          spec: {variables: [{name: region, required: true, schema: {openAPIV3Schema: {type: string, default: fsn1}}}]}
      expect: []
