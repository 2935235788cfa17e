apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: pool-option-unsupported}
spec:
  extends: cloud
  cases:
    - name: dedicatedToSystem on AWS
      state:
        Cluster/eu-1: &dedicated {spec: {workerPools: [{name: data, dedicatedToSystem: true}]}}
      expect: [{severity: error, field: "spec.workerPools[data].dedicatedToSystem"}]
    - name: dedicatedToSystem on AKS
      state:
        ClusterProfile/base@1.0.0: {spec: {cloudType: aks}}
        Cluster/eu-1: *dedicated
      expect: [{message: not aks}]
    - name: dedicatedToSystem on EKS
      state:
        ClusterProfile/base@1.0.0: &eks {spec: {cloudType: eks}}
        Cluster/eu-1: *dedicated
      expect: []
    - name: dedicatedToSystem on GKE
      state:
        ClusterProfile/base@1.0.0: {spec: {cloudType: gke}}
        Cluster/eu-1: *dedicated
      expect: []
    - name: dedicatedToSystem with a taint
      state:
        ClusterProfile/base@1.0.0: *eks
        Cluster/eu-1:
          spec: {workerPools: [{name: data, dedicatedToSystem: true, taints: [{key: a, effect: NoSchedule}]}]}
      expect: [{message: taints}]
    - name: a health check on IaaS
      state:
        Cluster/eu-1: &checked {spec: {workerPools: [{name: data, healthCheck: {maxUnhealthy: 40%}}]}}
      expect: []
    - name: a health check on a managed cluster
      state:
        ClusterProfile/base@1.0.0: *eks
        Cluster/eu-1: *checked
      expect: [{field: "spec.workerPools[data].healthCheck"}]
    - name: hosts outside Edge
      state:
        Cluster/eu-1: &hosts {spec: {controlPlane: {hosts: [{name: cp-1}]}}}
      expect: [{field: spec.controlPlane.hosts}]
    - name: hosts on Edge
      state:
        ClusterProfile/base@1.0.0: {spec: {cloudType: edge-native}}
        Cluster/eu-1: *hosts
      expect: []
