apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: web
spec:
  topology:
    classRef: {name: standard}
    version: v1.35.8
    controlPlane: {replicas: 3}
    variables:
      - {name: workerType, value: m7i.large}
    workers:
      machineDeployments:
        - {name: front, class: worker, replicas: 6}
        - name: search
          class: worker
          replicas: 3
          variables:
            overrides: [{name: workerType, value: c7i.2xlarge}]
