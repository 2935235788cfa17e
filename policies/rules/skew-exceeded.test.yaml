apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: skew-exceeded}
spec:
  extends: cloud
  documents:
    ClusterProfile/base@0.1.0:
      $copy: ClusterProfile/base@1.0.0
      spec: {packs: [{name: kubernetes, version: 1.27.16}]}
  cases:
    - name: three minors behind
      state:
        Cluster/eu-1: &three {spec: {workerPools: [{name: data, holdAt: 1.32.9}]}}
      expect: []
    - name: four minors behind
      state:
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: 1.31.13}]}}
      expect: [{cluster: eu-1, severity: error, field: "spec.workerPools[data].holdAt", message: 4 minors}]
    - name: three behind, and older than 1.25
      state:
        ClusterTemplate/standard: {spec: {profiles: [base@0.1.0]}}
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: 1.24.17}]}}
      expect: [{message: The limit is 2}]
    - name: three behind, on 1.25
      state:
        ClusterProfile/base@1.0.0: {spec: {packs: [{name: kubernetes, version: 1.28.15}]}}
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: 1.25.16}]}}
      expect: []
    - name: past a lowered maxSkew
      state:
        fleetgate.yaml: {maxSkew: 2}
        Cluster/eu-1: *three
      expect: [{message: The limit is 2}]
    - name: the control plane leaves a held pool behind
      before: {Cluster/eu-1: *three}
      after:
        ClusterTemplate/standard: &upgrade {spec: {profiles: [base@2.0.0]}}
      expect: [{message: 4 minors}]
    - name: the control plane moves first, though the same change frees the pool
      before: {Cluster/eu-1: *three}
      after:
        ClusterTemplate/standard: *upgrade
        Cluster/eu-1: &freed {spec: {workerPools: [{name: data, holdAt: null}]}}
      expect: [{message: still runs 1.32.9}]
    - name: a pool past the limit catches up alone
      before:
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: 1.31.13}]}}
      after: {Cluster/eu-1: *freed}
      expect: []
    - name: an observed worker is older than Git says
      before:
        ClusterStatus/eu-1:
          spec:
            observedAt: 2027-01-04T09:00:00Z
            hosts: [{name: data-1, pool: data, kubelet: v1.32.9}]
      after: {ClusterTemplate/standard: *upgrade}
      expect: [{message: 3 hours ago}]
---
apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: skew-exceeded-on-cluster-api}
spec:
  rule: skew-exceeded
  extends: cluster-api
  cases:
    - name: a pool's own version is four minors behind
      state:
        MachineDeployment/general: {spec: {template: {spec: {version: v1.31.13}}}}
      expect: [{cluster: depot, field: spec.template.spec.version}]
