apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: baseline-unreadable}
spec:
  extends: cloud
  cases:
    - name: a cluster is repaired
      before:
        Cluster/eu-1: {spec: {controlPlane: {replicas: three}}}
      after:
        Cluster/eu-1: {spec: {controlPlane: {replicas: 3}}}
      expect: [{cluster: eu-1, severity: review}]
    - name: a template changes while some fleet file cannot be read
      before: &broken
        eu-2.yaml: |
          apiVersion: fleetgate/v1
          kind: Cluster
          metadata: {name: eu-2}
          spec: {template: [standard
      after:
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: [{document: eu-2.yaml}, &left {rule: yaml-invalid, severity: warning}]
    - name: so does a profile
      before: *broken
      after:
        ClusterProfile/base@2.0.0: {spec: {packs: [{name: cilium, version: 1.18.0}]}}
      expect: [{document: eu-2.yaml}, *left]
    - name: another cluster changes meanwhile
      before: *broken
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: data, replicas: 3}]}}
      expect: [*left]
