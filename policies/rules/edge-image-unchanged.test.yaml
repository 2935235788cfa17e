apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: edge-image-unchanged}
spec:
  extends: edge
  cases:
    - name: the image is named without the version
      before:
        ClusterProfile/store@1.0.0: &fixed
          spec: {packs: [{name: edge-native-byoi, values: {options: {system.uri: "registry.example.com/os:gold"}}}]}
        ClusterProfile/store@2.0.0: *fixed
      after: &upgrade
        ClusterTemplate/stores: {spec: {profiles: [store@2.0.0]}}
      expect: [{cluster: store-1, severity: warning, message: 1.36.4}]
    - {name: the image follows the version through a macro, after: *upgrade, expect: []}
    - name: the version stays too
      after:
        Cluster/store-1: {spec: {workerPools: [{name: tills, replicas: 3}]}}
      expect: []
