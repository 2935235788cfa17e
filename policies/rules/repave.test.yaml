apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: repave}
spec:
  extends: cloud
  cases:
    - name: a new Kubernetes version replaces every node
      after:
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: [{cluster: eu-1, severity: review, message: 15 nodes}]
    - name: a new instance type replaces one pool
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: data, instanceType: r7i.2xlarge}]}}
      expect: [{message: 2 nodes in data, field: "spec.workerPools[data].instanceType"}]
    - name: an API server flag replaces the control plane
      after:
        ClusterProfile/base@1.1.0:
          $copy: ClusterProfile/base@1.0.0
          spec: {packs: [{name: kubernetes, values: {kubeadmconfig: {apiServer: {extraArgs: {v: "2"}}}}}]}
        ClusterTemplate/standard: {spec: {profiles: [base@1.1.0]}}
      expect: [{message: 3 nodes in control-plane}]
    - name: a network pack, a label and more replicas replace none
      after:
        ClusterProfile/base@1.1.0: {$copy: ClusterProfile/base@1.0.0, spec: {packs: [{name: cilium, version: 1.18.0}]}}
        ClusterTemplate/standard: {spec: {profiles: [base@1.1.0]}}
        Cluster/eu-1: {spec: {workerPools: [{name: data, replicas: 3, labels: {tier: data}}]}}
      expect: []
