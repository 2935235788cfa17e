apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: rollout-unfinished}
spec:
  extends: cloud
  cases:
    # A release that waits for its window shows only in Git's history, which a case does not have.
    - name: another minor while an OnDelete pool may hold old nodes
      before:
        Cluster/eu-1: &byHand {spec: {workerPools: [{name: data, rollout: {strategy: OnDelete}}]}}
      after: &upgrade
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: [{cluster: eu-1, severity: review, message: The pool data}]
    - name: a status shows its nodes
      before:
        Cluster/eu-1: *byHand
        ClusterStatus/eu-1:
          spec:
            observedAt: 2027-01-04T09:00:00Z
            hosts: [{name: data-1, pool: data, kubelet: v1.35.8}, {name: data-2, pool: data, kubelet: v1.35.8}]
      after: *upgrade
      expect: []
    - name: only a patch rises
      before: {Cluster/eu-1: *byHand}
      after:
        ClusterProfile/base@1.1.0: {$copy: ClusterProfile/base@1.0.0, spec: {packs: [{name: kubernetes, version: 1.35.9}]}}
        ClusterTemplate/standard: {spec: {profiles: [base@1.1.0]}}
      expect: []
    - {name: every pool rolls by itself, after: *upgrade, expect: []}
---
apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: rollout-unfinished-on-cluster-api}
spec:
  rule: rollout-unfinished
  extends: cluster-api
  cases:
    - name: another minor while a pool was deferred
      before:
        Cluster/shop:
          spec:
            topology:
              workers:
                machineDeployments:
                  - {name: general, metadata: {annotations: {topology.cluster.x-k8s.io/defer-upgrade: ""}}}
      after:
        Cluster/shop: {spec: {topology: {version: v1.36.4}}}
      expect: [{cluster: shop, message: general}]
