# yaml-language-server: $schema=../.fleetgate-schemas/Cluster.json
apiVersion: fleetgate/v1
kind: Cluster
metadata:
  name: staging-1
  labels:
    env: staging
spec:
  template: staging
  timeZone: UTC
  confirmedFor: [base@1.0.0]
  variables:
    base:
      podCidr: 10.1.0.0/16
  controlPlane:
    replicas: 3
    instanceType: m7i.large
  workerPools:
    - name: general
      replicas: 2
      instanceType: m7i.xlarge
