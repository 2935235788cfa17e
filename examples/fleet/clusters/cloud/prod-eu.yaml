apiVersion: fleetgate/v1
kind: Cluster
metadata:
  name: prod-eu
  labels: {env: prod, region: eu}
spec:
  template: production
  timeZone: Europe/Berlin
  confirmedFor: [aws-base@1.0.0]
  variables:
    aws-base:
      podCidr: 10.20.0.0/16
      maxPods: 110
      oidcIssuer: https://login.example.com
      registryToken: {secretRef: registry}
  controlPlane:
    replicas: 3
    instanceType: m7i.large
    zones: [a, b, c]
  workerPools:
    - name: general
      replicas: 12
      instanceType: m7i.xlarge
      zones: [a, b, c]
    - name: data
      replicas: 3
      instanceType: r7i.2xlarge
      zones: [a, b, c]
