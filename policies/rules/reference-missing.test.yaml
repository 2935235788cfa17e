apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: reference-missing}
spec:
  extends: cloud
  cases:
    - name: a template
      state:
        Cluster/eu-1: {spec: {template: standart}}
      expect: [{cluster: eu-1, field: spec.template, fix: standard}]
    - name: a profile version, once for all of the template's clusters
      after:
        Cluster/eu-2: {$copy: Cluster/eu-1}
        ClusterProfile/base@1.0.0: null
      expect: [{document: ClusterTemplate/standard, message: base@1.0.0}]
    - name: a maintenance policy
      state:
        MaintenancePolicy/weekly: null
      expect: [{field: spec.maintenancePolicy}]
    - name: the template of an earlier wave
      state:
        ClusterTemplate/standard: {spec: {after: staging}}
      expect: [{field: spec.after}]
    - name: a file
      state:
        ClusterProfile/base@1.0.0: &fromFile {spec: {packs: [{name: cilium, valuesFile: cilium.yaml}]}}
      expect: [{message: cilium.yaml}]
    - name: a file that is there
      state:
        ClusterProfile/base@1.0.0: *fromFile
        cilium.yaml: {hubble: true}
      expect: []
