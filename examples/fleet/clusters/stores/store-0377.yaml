apiVersion: fleetgate/v1
kind: Cluster
metadata:
  name: store-0377
  labels: {env: prod, region: eu}
spec:
  template: stores
  timeZone: Europe/Lisbon
  confirmedFor: [store@1.0.0]
  variables:
    store:
      storeId: "0377"
      ntpServer: time.example.com
  controlPlane:
    replicas: 3
    allowWorkloads: true
  workerPools:
    - name: tills
      replicas: 2
