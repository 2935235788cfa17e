apiVersion: fleetgate/v1
kind: Cluster
metadata:
  name: analytics-eu
  labels: {env: staging, region: eu}
spec:
  template: analytics
  timeZone: Europe/Berlin
  confirmedFor: [aws-base@1.0.0]
  variables:
    aws-base:
      podCidr: 10.30.0.0/16
      maxPods: 110
      oidcIssuer: https://login.example.com
      registryToken: {secretRef: registry}
  controlPlane:
    replicas: 3
    instanceType: m7i.large
    zones: [a, b, c]
  workerPools:
    - name: general
      replicas: 4
      instanceType: m7i.xlarge
      zones: [a, b, c]
    - name: gpu
      replicas: 2
      instanceType: g6.2xlarge
      zones: [a, b, c]
      holdAt: 1.32.13 # Until the drivers are certified for a newer kernel.
