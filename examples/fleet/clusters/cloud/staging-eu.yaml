apiVersion: fleetgate/v1
kind: Cluster
metadata:
  name: staging-eu
  labels: {env: staging, region: eu}
spec:
  template: staging
  timeZone: Europe/Berlin
  confirmedFor: [aws-base@2.0.0]
  variables:
    aws-base:
      podCidr: 10.10.0.0/16
      maxPods: 110
      oidcIssuer: https://login.example.com
      registryToken: {secretRef: registry}
  controlPlane:
    replicas: 1
    instanceType: m7i.large
    zones: [a, b, c]
  workerPools:
    - name: general
      replicas: 3
      instanceType: m7i.xlarge
      zones: [a, b, c]
