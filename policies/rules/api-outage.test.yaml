apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: api-outage}
spec:
  extends: edge
  documents:
    Cluster/store-1: {spec: {controlPlane: {replicas: 1}}}
  cases:
    - name: the only control-plane node reboots
      after:
        ClusterProfile/store@1.1.0:
          $copy: ClusterProfile/store@1.0.0
          spec: {packs: [{name: edge-native-byoi, values: {stages: {boot: [{commands: [mount -a]}]}}}]}
        ClusterTemplate/stores: {spec: {profiles: [store@1.1.0]}}
      expect: [{cluster: store-1, severity: warning, message: reboots}]
    - name: it is repaved on Edge
      after: &upgrade
        ClusterTemplate/stores: {spec: {profiles: [store@2.0.0]}}
      expect: [{message: is repaved}]
    - name: it is repaved on bare metal
      before:
        ClusterProfile/store@1.0.0: &hetzner {spec: {cloudType: hetzner}}
        ClusterProfile/store@2.0.0: *hetzner
        Cluster/store-1: {spec: {controlPlane: {bareMetal: true}}}
      after: *upgrade
      expect: [{message: is repaved}]
    - name: in a cloud, its replacement comes first
      before: {ClusterProfile/store@1.0.0: *hetzner, ClusterProfile/store@2.0.0: *hetzner}
      after: *upgrade
      expect: []
    - name: there are three
      before:
        Cluster/store-1: {spec: {controlPlane: {replicas: 3}}}
      after: *upgrade
      expect: []
