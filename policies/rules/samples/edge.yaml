apiVersion: fleetgate/v1
kind: PolicyTest
metadata:
  name: edge
  description: One production Edge cluster on 1.35, with a release of 1.36 to move to.
spec:
  documents:
    MaintenancePolicy/weekly:
      spec:
        windows: [{days: [Tue, Wed, Thu], start: "03:00", hours: 4}]
    ClusterProfile/store@1.0.0:
      spec:
        type: infra
        cloudType: edge-native
        packs:
          - name: edge-native-byoi
            layer: os
            version: 2.1.0
            values:
              options:
                system.uri: "registry.example.com/os:{{ .spectro.system.kubernetes.version }}"
          - {name: edge-k8s, layer: k8s, version: 1.35.8}
          - {name: calico, layer: cni, version: 3.29.1}
    ClusterProfile/store@2.0.0:
      $copy: ClusterProfile/store@1.0.0
      spec: {packs: [{name: edge-k8s, version: 1.36.4}]}
    ClusterTemplate/stores:
      spec: {profiles: [store@1.0.0], maintenancePolicy: weekly}
    Cluster/store-1:
      metadata:
        labels: {env: prod}
      spec:
        template: stores
        controlPlane: {replicas: 3, allowWorkloads: true}
        workerPools:
          - {name: tills, replicas: 2}
