apiVersion: fleetgate/v1
kind: PolicyTest
metadata:
  name: cluster-api
  description: Two Cluster API clusters on 1.35. `shop` has a topology, and `depot` has none.
spec:
  documents:
    ClusterClass/standard:
      apiVersion: &core cluster.x-k8s.io/v1beta2
      spec:
        workers:
          machineDeployments: [{class: worker}]
    Cluster/shop:
      apiVersion: *core
      metadata:
        labels: {env: prod}
      spec:
        topology:
          classRef: {name: standard}
          version: v1.35.8
          controlPlane: {replicas: 3}
          workers:
            machineDeployments: [{name: general, class: worker, replicas: 4}]
    Cluster/depot:
      apiVersion: *core
      metadata:
        labels: {env: prod}
      spec:
        controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: depot}
    KubeadmControlPlane/depot:
      apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      spec: {version: v1.35.8, replicas: 3}
    MachineDeployment/general:
      apiVersion: *core
      spec:
        clusterName: depot
        replicas: 4
        template:
          spec:
            clusterName: depot
            version: v1.35.8
            bootstrap:
              configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: general}
            infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: HCloudMachineTemplate, name: general}
    KubeadmConfigTemplate/general:
      apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      spec: {template: {spec: {}}}
    HCloudMachineTemplate/general:
      apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      spec: {template: {spec: {type: cpx31, imageName: ubuntu-24.04}}}
