apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: hold-scale-up}
spec:
  extends: edge
  documents:
    Cluster/store-1: {spec: {workerPools: [{name: tills, holdAt: 1.35.8}]}}
  cases:
    - name: a held pool grows
      after: &grows
        Cluster/store-1: {spec: {workerPools: [{name: tills, replicas: 3}]}}
      expect: [{cluster: store-1, severity: error, field: "spec.workerPools[tills].replicas"}]
    - name: it shrinks
      after:
        Cluster/store-1: {spec: {workerPools: [{name: tills, replicas: 1}]}}
      expect: []
    - name: it grows as its hold is removed
      after:
        Cluster/store-1: {spec: {workerPools: [{name: tills, replicas: 3, holdAt: null}]}}
      expect: []
    - name: outside Edge
      before:
        ClusterProfile/store@1.0.0: {spec: {cloudType: vsphere}}
      after: *grows
      expect: []
      applies: false
