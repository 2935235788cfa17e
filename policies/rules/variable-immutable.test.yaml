apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: variable-immutable}
spec:
  extends: cloud
  documents:
    ClusterProfile/base@1.0.0: &fixed {spec: {variables: [{name: network, format: ipv4cidr, immutable: true}]}}
    ClusterProfile/base@2.0.0: &free {spec: {variables: [{name: network, format: ipv4cidr, immutable: false}]}}
    Cluster/eu-1:
      spec: {confirmedFor: [base@1.0.0], variables: {base: {network: 10.1.0.0/16}}}
  cases:
    - name: the value changes
      after:
        Cluster/eu-1: &moved {spec: {variables: {base: {network: 10.2.0.0/16}}}}
      expect: [{cluster: eu-1, severity: error, field: spec.variables.base.network}]
    - name: the value is blanked
      after:
        Cluster/eu-1: {spec: {variables: {base: {network: {$replace: null}}}}}
      expect: [{cluster: eu-1}]
    - name: it is immutable only at the base
      after: &upgrade
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
        Cluster/eu-1: {spec: {confirmedFor: [base@2.0.0], variables: {base: {network: 10.2.0.0/16}}}}
      expect: [{cluster: eu-1}]
    - name: it is immutable only at the head
      before: {ClusterProfile/base@1.0.0: *free, ClusterProfile/base@2.0.0: *fixed}
      after: *upgrade
      expect: [{cluster: eu-1}]
    - name: it is immutable on neither side
      before: {ClusterProfile/base@1.0.0: *free}
      after: *upgrade
      expect: []
    - name: an invalid value is repaired
      before:
        Cluster/eu-1: {spec: {variables: {base: {network: 10.2.0.0}}}}
      after: {Cluster/eu-1: *moved}
      expect: []
