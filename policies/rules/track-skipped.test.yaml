apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: track-skipped}
spec:
  extends: cloud
  cases:
    - name: one minor
      after:
        ClusterTemplate/standard: &one {spec: {profiles: [base@2.0.0]}}
      expect: []
    - name: two minors by a template edit
      after:
        ClusterTemplate/standard: &two {spec: {profiles: [base@3.0.0]}}
      expect:
        - {cluster: eu-1, severity: error, document: ClusterTemplate/standard, message: skips 1.36, fix: base@2.0.0}
    - name: by a move to another template
      before:
        ClusterTemplate/latest: {$copy: ClusterTemplate/standard, <<: *two}
      after:
        Cluster/eu-1: {spec: {template: latest}}
      expect: [{document: Cluster/eu-1, field: spec.template}]
    - name: by another profile
      after:
        ClusterProfile/other@1.0.0: {$copy: ClusterProfile/base@3.0.0}
        ClusterTemplate/standard: {spec: {profiles: [other@1.0.0]}}
      expect: [{cluster: eu-1}]
    - name: by leaving the template
      after:
        Cluster/eu-1: {spec: {template: null, profiles: [base@3.0.0]}}
      expect: [{document: Cluster/eu-1}]
    - name: by editing the cluster's own profile
      before:
        Cluster/eu-1: {spec: {template: null, profiles: [base@2.0.0]}}
      after:
        ClusterProfile/base@2.0.0: {spec: {packs: [{name: kubernetes, version: v1.38.0+k3s1}]}}
      expect: [{document: ClusterProfile/base@2.0.0}]
    - name: from an observed control plane that lags Git, though the change edits the status
      before:
        ClusterStatus/eu-1:
          spec:
            observedAt: 2027-01-04T09:00:00Z
            hosts: [{name: cp-1, pool: control-plane, kubelet: v1.34.11}]
      after:
        ClusterTemplate/standard: *one
        ClusterStatus/eu-1: {spec: {hosts: [{name: cp-1, kubelet: v1.35.8}]}}
      expect: [{message: 3 hours ago}]
    - name: a pool may skip
      before:
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: 1.32.9}]}}
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: null}]}}
      expect: []
---
apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: track-skipped-on-cluster-api}
spec:
  rule: track-skipped
  extends: cluster-api
  cases:
    - name: a topology skips
      after: &skip
        Cluster/shop: {spec: {topology: {version: v1.37.1}}}
      expect: [{cluster: shop, field: spec.topology.version}]
    - name: its class lists every minor between
      before:
        ClusterClass/standard: &chain {spec: {kubernetesVersions: [v1.35.8, v1.36.4, v1.37.1]}}
      after: *skip
      expect: []
    - name: the same change adds that list
      after: {<<: *skip, ClusterClass/standard: *chain}
      expect: [{cluster: shop}]
    - name: a control plane without a topology skips
      after:
        KubeadmControlPlane/depot: {spec: {version: v1.37.1}}
      expect: [{cluster: depot, field: spec.version}]
