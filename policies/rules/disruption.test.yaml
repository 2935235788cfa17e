apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: disruption}
spec:
  extends: edge
  documents:
    ClusterProfile/store@1.1.0:
      $copy: ClusterProfile/store@1.0.0
      spec: {packs: [{name: edge-native-byoi, values: {stages: {boot: [{commands: [mount -a]}]}}}]}
    ClusterProfile/store@1.2.0:
      $copy: ClusterProfile/store@1.0.0
      spec: {packs: [{name: edge-k8s, values: {cluster: {config: "maxPods: 200"}}}]}
  cases:
    - name: a reboot on merge
      after:
        ClusterTemplate/stores: {spec: {profiles: [store@1.1.0], upgradeNow: 2027-01-04T12:00:00Z}}
      expect: [{cluster: store-1, severity: review, message: reboots 5 nodes}]
    - name: a restart on merge
      after:
        Cluster/store-1: {spec: {template: null, profiles: [store@1.2.0]}}
      expect: [{message: restarts}]
    - name: ten clusters reboot in their window
      before: &ten
        Cluster/store-2: &store {$copy: Cluster/store-1}
        Cluster/store-3: *store
        Cluster/store-4: *store
        Cluster/store-5: *store
        Cluster/store-6: *store
        Cluster/store-7: *store
        Cluster/store-8: *store
        Cluster/store-9: *store
        Cluster/store-10: *store
      after: &reboot
        ClusterTemplate/stores: {spec: {profiles: [store@1.1.0]}}
      expect: []
    - name: eleven do
      before: {<<: *ten, Cluster/store-11: *store}
      after: *reboot
      expect: [{message: 11 clusters}]
