apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: csi-toleration}
spec:
  extends: edge
  cases:
    - name: a host gains a custom taint
      after:
        Cluster/store-1: &host
          spec: {workerPools: [{name: tills, hosts: [{name: a, taints: [&pos {key: pos, effect: NoSchedule}]}]}]}
      expect: [{cluster: store-1, severity: warning, message: a gains the taint pos}]
    - name: every host of a pool does
      after:
        Cluster/store-1: {spec: {workerPools: [{name: tills, taints: [*pos]}]}}
      expect: [{field: "spec.workerPools[tills].taints"}]
    - name: it had the taint before
      before: {Cluster/store-1: *host}
      after:
        Cluster/store-1: {spec: {workerPools: [{name: tills, replicas: 3}]}}
      expect: []
    - name: the taint is Kubernetes' own
      after:
        Cluster/store-1:
          spec: {workerPools: [{name: tills, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}]}
      expect: []
