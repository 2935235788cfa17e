apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: packs-are-recent}
spec:
  extends: cloud
  cases:
    - name: 1.9 is older than 1.17
      after:
        ClusterProfile/base@2.0.0: {spec: {packs: [{name: cilium, version: 1.9.18}]}}
      expect: [{document: ClusterProfile/base@2.0.0, fix: 1.17.0}]
    - name: a floating version could be any
      after:
        ClusterProfile/base@2.0.0: {spec: {packs: [{name: cilium, version: latest}]}}
      expect: [{message: cilium latest}]
    - name: the oldest version itself
      after:
        ClusterProfile/base@2.0.0: {spec: {packs: [{name: cilium, version: v1.17}]}}
      expect: []
