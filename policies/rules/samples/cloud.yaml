apiVersion: fleetgate/v1
kind: PolicyTest
metadata:
  name: cloud
  description: One production cluster on AWS, on 1.35, with a release of 1.36 and of 1.37 to move to.
spec:
  documents:
    MaintenancePolicy/weekly:
      spec:
        windows: [{days: [Tue, Wed, Thu], start: "03:00", hours: 4}]
    ClusterProfile/base@1.0.0:
      spec:
        type: infra
        cloudType: aws
        packs:
          - {name: ubuntu, layer: os, version: "24.04"}
          - {name: kubernetes, layer: k8s, version: 1.35.8}
          - {name: cilium, layer: cni, version: 1.17.4}
          - {name: ebs, layer: csi, version: 1.41.0}
    ClusterProfile/base@2.0.0:
      $copy: ClusterProfile/base@1.0.0
      spec: {packs: [{name: kubernetes, version: 1.36.4}]}
    ClusterProfile/base@3.0.0:
      $copy: ClusterProfile/base@1.0.0
      spec: {packs: [{name: kubernetes, version: 1.37.1}]}
    ClusterTemplate/standard:
      spec: {profiles: [base@1.0.0], maintenancePolicy: weekly}
    Cluster/eu-1:
      metadata:
        labels: {env: prod}
      spec:
        template: standard
        controlPlane: {replicas: 3, instanceType: m7i.large}
        workerPools:
          - {name: general, replicas: 10, instanceType: m7i.xlarge}
          - {name: data, replicas: 2, instanceType: r7i.xlarge}
