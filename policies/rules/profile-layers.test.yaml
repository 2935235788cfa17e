apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: profile-layers}
spec:
  extends: cloud
  cases:
    - name: each layer once, and an add-on in a full profile
      state:
        ClusterProfile/base@2.0.0: {spec: {type: full, packs: [&addon {name: loki, layer: addon, version: 3.5.0}]}}
      expect: []
    - name: a layer is missing
      state:
        ClusterProfile/base@2.0.0: {spec: {packs: [&noStorage {name: ebs, $delete: true}]}}
      expect: [{severity: error, message: 0 packs in the csi layer}]
    - name: Edge needs no storage layer
      state:
        ClusterProfile/base@2.0.0: {spec: {cloudType: edge-native, packs: [*noStorage]}}
      expect: []
    - name: a layer is repeated
      state:
        ClusterProfile/base@2.0.0: {spec: {packs: [&network {name: calico, layer: cni, version: 3.29.1}]}}
      expect: [{message: 2 packs in the cni layer}]
    - name: an infra profile holds an add-on
      state:
        ClusterProfile/base@2.0.0: {spec: {packs: [*addon]}}
      expect: [{field: "spec.packs[loki]"}]
    - name: an add-on profile holds a network layer
      state:
        ClusterProfile/logs@1.0.0: {spec: {type: addon, packs: [*addon, *network]}}
      expect: [{field: "spec.packs[calico]"}]
