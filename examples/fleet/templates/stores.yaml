apiVersion: fleetgate/v1
kind: ClusterTemplate
metadata:
  name: stores
spec:
  profiles:
    - store@1.0.0
  maintenancePolicy: after-closing
