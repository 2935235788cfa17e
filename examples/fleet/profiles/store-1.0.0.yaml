apiVersion: fleetgate/v1
kind: ClusterProfile
metadata:
  name: store
spec:
  version: 1.0.0
  type: infra
  cloudType: edge-native
  variables:
    - {name: storeId, required: true, immutable: true, regex: "^[0-9]{4}$"}
    - {name: ntpServer, default: time.example.com}
  packs:
    - name: edge-native-byoi
      layer: os
      version: 2.1.0
      values:
        options:
          system.uri: "registry.example.com/store-os:{{ .spectro.system.kubernetes.version }}"
        stages:
          network:
            - name: clock
              timesyncd: {NTP: "{{ .spectro.var.ntpServer }}"}
    - name: edge-k8s
      layer: k8s
      version: 1.35.8
      values:
        cluster:
          config: |
            kubeletConfiguration:
              maxPods: 60
    - name: calico
      layer: cni
      version: 3.29.1
      values:
        clusterName: "store-{{ .spectro.var.storeId }}"
