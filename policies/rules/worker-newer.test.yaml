apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: worker-newer}
spec:
  extends: cloud
  cases:
    - name: a later minor
      state:
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: 1.36.0}]}}
      expect: [{cluster: eu-1, severity: error, message: data on 1.36.0}]
    - name: a later patch
      state:
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: 1.35.9}]}}
      expect: []
---
apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: worker-newer-on-cluster-api}
spec:
  rule: worker-newer
  extends: cluster-api
  cases:
    - name: a pool moves before its control plane
      after:
        MachineDeployment/general: {spec: {template: {spec: {version: v1.36.4}}}}
      expect: [{cluster: depot, field: spec.template.spec.version}]
