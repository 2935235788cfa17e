apiVersion: fleetgate/v1
kind: ClusterTemplate
metadata:
  name: staging
spec:
  profiles:
    - aws-base@2.0.0
    - monitoring@1.0.0
  confirmedFor: [aws-base@2.0.0]
  maintenancePolicy: weeknights
