# yaml-language-server: $schema=../.fleetgate-schemas/ClusterTemplate.json
apiVersion: fleetgate/v1
kind: ClusterTemplate
metadata:
  name: production
spec:
  profiles:
    - base@1.0.0
  maintenancePolicy: weekly
  # It may link a version only once staging has.
  after: staging
