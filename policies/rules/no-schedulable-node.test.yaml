apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: no-schedulable-node}
spec:
  extends: edge
  documents:
    Cluster/store-1:
      spec: {controlPlane: {taints: [&custom {key: pos, effect: NoSchedule}]}}
  cases:
    - name: one pool has no taint
      state: {}
      expect: []
    - name: every pool has one
      state:
        Cluster/store-1: {spec: {workerPools: [{name: tills, taints: [{key: pos, effect: NoExecute}]}]}}
      expect: [{cluster: store-1, severity: error}]
    - name: every host of the last pool has one
      state:
        Cluster/store-1:
          spec: {workerPools: [{name: tills, hosts: [&a {name: a, taints: [*custom]}, {name: b, taints: [*custom]}]}]}
      expect: [{cluster: store-1}]
    - name: one host is left without
      state:
        Cluster/store-1: {spec: {workerPools: [{name: tills, hosts: [*a]}]}}
      expect: []
    - name: the pool without a taint has no nodes
      state:
        Cluster/store-1: {spec: {workerPools: [{name: tills, replicas: 0}]}}
      expect: [{cluster: store-1}]
    - name: a taint that only prefers, and one of Kubernetes' own
      state:
        Cluster/store-1:
          spec:
            workerPools:
              - name: tills
                taints:
                  - {key: pos, effect: PreferNoSchedule}
                  - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
      expect: []
