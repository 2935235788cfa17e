apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: cluster-deleted}
spec:
  extends: cloud
  cases:
    - name: a cluster goes
      after: {Cluster/eu-1: null}
      expect: [{cluster: eu-1, severity: review, message: all 15 of its nodes}]
    - name: a rename is a deletion
      after:
        Cluster/eu-2: {$copy: Cluster/eu-1}
        Cluster/eu-1: null
      expect: [{cluster: eu-1}]
    - name: a cluster moves to another file
      after:
        clusters/europe.yaml: {$copy: Cluster/eu-1}
        Cluster/eu-1: null
      expect: []
      applies: false
---
apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: cluster-deleted-on-cluster-api}
spec:
  rule: cluster-deleted
  extends: cluster-api
  cases:
    - name: a kustomization stops listing a cluster
      before:
        kustomization.yaml: {resources: [Cluster.shop.yaml, ClusterClass.standard.yaml]}
      after:
        kustomization.yaml: {resources: [ClusterClass.standard.yaml]}
      expect: [{cluster: shop}]
