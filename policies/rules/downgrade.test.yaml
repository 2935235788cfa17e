apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: downgrade}
spec:
  extends: cloud
  cases:
    - name: the control plane's minor falls, which is one finding with its pools'
      before:
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      after:
        ClusterTemplate/standard: {spec: {profiles: [base@1.0.0]}}
      expect: [{cluster: eu-1, severity: error, message: from 1.36.4 to 1.35.8}]
    - name: a patch falls
      after:
        ClusterProfile/base@1.1.0: {$copy: ClusterProfile/base@1.0.0, spec: {packs: [{name: kubernetes, version: 1.35.7}]}}
        ClusterTemplate/standard: {spec: {profiles: [base@1.1.0]}}
      expect: []
    - name: 1.9 is below 1.10
      before:
        ClusterProfile/base@1.0.0: {spec: {packs: [{name: kubernetes, version: 1.9.11}]}}
        ClusterProfile/base@2.0.0: {spec: {packs: [{name: kubernetes, version: "1.10"}]}}
      after:
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: []
---
apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: downgrade-on-cluster-api}
spec:
  rule: downgrade
  extends: cluster-api
  cases:
    - name: a topology's patch falls
      after:
        Cluster/shop: {spec: {topology: {version: v1.35.7}}}
      expect: [{cluster: shop, field: spec.topology.version}]
    - name: without a topology, that is a rollback
      after:
        KubeadmControlPlane/depot: {spec: {version: v1.35.7}}
      expect: [{rule: patch-rollback, cluster: depot}]
    - name: a pool's minor falls alone
      after:
        MachineDeployment/general: {spec: {template: {spec: {version: v1.34.11}}}}
      expect: [{cluster: depot, message: The pool general, field: spec.template.spec.version}]
