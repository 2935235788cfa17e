# yaml-language-server: $schema=../.fleetgate-schemas/ClusterTemplate.json
apiVersion: fleetgate/v1
kind: ClusterTemplate
metadata:
  name: staging
spec:
  profiles:
    - base@1.0.0
  maintenancePolicy: weekly
