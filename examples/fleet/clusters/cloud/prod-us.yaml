apiVersion: fleetgate/v1
kind: Cluster
metadata:
  name: prod-us
  labels: {env: prod, region: us}
spec:
  template: production
  timeZone: America/New_York
  confirmedFor: [aws-base@1.0.0]
  variables:
    aws-base:
      podCidr: 10.21.0.0/16
      maxPods: 110
      oidcIssuer: https://login.example.com
      registryToken: {secretRef: registry}
  controlPlane:
    replicas: 3
    instanceType: m7i.large
    zones: [a, b, c]
  workerPools:
    - name: general
      replicas: 9
      instanceType: m7i.xlarge
      zones: [a, b, c]
    - name: data
      replicas: 3
      instanceType: r7i.2xlarge
      zones: [a, b, c]
