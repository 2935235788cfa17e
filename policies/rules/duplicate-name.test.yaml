apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: duplicate-name}
spec:
  extends: cloud
  cases:
    - name: two clusters
      state:
        copy.yaml: {$copy: Cluster/eu-1}
      expect: [{cluster: eu-1}]
    - name: two profiles of one name and version
      state:
        copy.yaml: {$copy: ClusterProfile/base@1.0.0}
      expect: [{message: base@1.0.0}]
    - name: two pools of a cluster
      state:
        Cluster/eu-1:
          spec: {workerPools: [{name: spot, replicas: 1}, {name: spot, replicas: 2}]}
      expect: [{cluster: eu-1, message: spot}]
    - name: one name in two kinds, and one pool name in two clusters
      state:
        Cluster/standard: {$copy: Cluster/eu-1}
      expect: []
