apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: hold-moved}
spec:
  extends: cloud
  cases:
    - name: a pool is held at the version that it ran, while the rest move
      after:
        Cluster/eu-1: &held {spec: {workerPools: [{name: data, holdAt: 1.35.8}]}}
        ClusterTemplate/standard: &upgrade {spec: {profiles: [base@2.0.0]}}
      expect: []
    - name: it is held at an older version, which is one finding
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: 1.34.11}]}}
      expect: [{severity: error, field: "spec.workerPools[data].holdAt", fix: "holdAt: 1.35.8"}]
    - name: it is held at another patch
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: 1.35.7}]}}
      expect: [{cluster: eu-1}]
    - name: a hold is raised
      before: {Cluster/eu-1: *held, ClusterTemplate/standard: *upgrade}
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: 1.36.4}]}}
      expect: [{message: runs 1.35.8}]
    - name: a new pool starts on an older version
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: legacy, replicas: 2, holdAt: 1.34.11}]}}
      expect: []
