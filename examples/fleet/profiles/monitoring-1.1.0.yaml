apiVersion: fleetgate/v1
kind: ClusterProfile
metadata:
  name: monitoring
spec:
  version: 1.1.0
  type: addon
  packs:
    - name: prometheus
      layer: addon
      version: 70.2.1
      values:
        retention: 30d
