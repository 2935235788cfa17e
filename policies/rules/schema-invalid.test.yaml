apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: schema-invalid}
spec:
  extends: cloud
  cases:
    - name: a misspelt field
      state:
        Cluster/eu-1: {spec: {workerPools: [{name: data, replica: 3}]}}
      expect: [{cluster: eu-1, field: "spec.workerPools[data].replica", fix: "`replicas`"}]
    - name: a value of the wrong type
      state:
        Cluster/eu-1: {spec: {controlPlane: {replicas: three}}}
      expect: [{field: spec.controlPlane.replicas}]
    - name: a near miss of a kind
      state:
        Cluster/eu-1: {kind: Clustr}
      expect: [{field: kind, fix: "kind: Cluster"}]
    - name: a near miss of the apiVersion
      state:
        Cluster/eu-1: {apiVersion: fleetgat/v1}
      expect: [{field: apiVersion, fix: fleetgate/v1}]
    - name: another tool's kind of the same name
      state:
        Cluster/database: {apiVersion: postgresql.cnpg.io/v1, spec: {instances: 3}}
      expect: []
