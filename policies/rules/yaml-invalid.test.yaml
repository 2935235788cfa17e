apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: yaml-invalid}
spec:
  extends: cloud
  cases:
    - name: a fleet file does not parse
      state:
        broken.yaml: |
          apiVersion: fleetgate/v1
          kind: Cluster
          metadata: {name: [eu-2}
      expect: [{document: broken.yaml, severity: error}]
    - name: a key is repeated, and no setting lifts that
      state:
        fleetgate.yaml: {rules: {yaml-invalid: "off"}}
        twice.yaml: |
          apiVersion: fleetgate/v1
          kind: Cluster
          kind: Cluster
      expect: [{message: repeated, severity: error}]
    - name: another tool's file does not parse
      state:
        chart/values.yaml: "replicas: [1"
      expect: []
