apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: batch-jobs
spec:
  clusterName: batch
  replicas: 8
  template:
    spec:
      clusterName: batch
      version: v1.35.8
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: standard}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AWSMachineTemplate, name: batch-jobs}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  name: batch-jobs
spec:
  template:
    spec: {instanceType: c7i.4xlarge}
