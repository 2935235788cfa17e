# yaml-language-server: $schema=../.fleetgate-schemas/Cluster.json
apiVersion: fleetgate/v1
kind: Cluster
metadata:
  name: prod-1
  labels:
    env: prod
spec:
  template: production
  timeZone: UTC
  confirmedFor: [base@1.0.0]
  variables:
    base:
      podCidr: 10.2.0.0/16
  controlPlane:
    replicas: 3
    instanceType: m7i.large
  workerPools:
    - name: general
      replicas: 6
      instanceType: m7i.xlarge
    - name: data
      replicas: 3
      instanceType: r7i.xlarge
