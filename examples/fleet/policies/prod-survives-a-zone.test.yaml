apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: prod-survives-a-zone}
spec:
  extends: cloud
  documents:
    Cluster/eu-1:
      spec:
        controlPlane: {zones: [a, b, c]}
        workerPools: [{name: general, zones: [a, b, c]}, {name: data, $delete: true}]
  cases:
    - {name: three zones each, state: {}, expect: []}
    - name: a pool in two zones
      state:
        Cluster/eu-1: {spec: {workerPools: [{name: general, zones: [a, b]}]}}
      expect: [{field: "spec.workerPools[general].zones"}]
    - name: a single control-plane node
      state:
        Cluster/eu-1: {spec: {controlPlane: {replicas: 1}}}
      expect: [{field: spec.controlPlane.replicas}]
    - name: Edge has no zones
      state:
        ClusterProfile/base@1.0.0: {spec: {cloudType: edge-native}}
      expect: []
      applies: false
