apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: template-infra}
spec:
  extends: cloud
  documents:
    ClusterProfile/logs@1.0.0: {spec: {type: addon, packs: [{name: loki, layer: addon, version: 3.5.0}]}}
    ClusterProfile/logs@1.1.0: {$copy: ClusterProfile/logs@1.0.0}
    ClusterProfile/whole@1.0.0: {$copy: ClusterProfile/base@1.0.0, spec: {type: full}}
  cases:
    - name: one full profile and an add-on
      state:
        ClusterTemplate/standard: {spec: {profiles: [logs@1.0.0, whole@1.0.0]}}
      expect: []
    - name: only an add-on
      state:
        ClusterTemplate/standard: {spec: {profiles: [logs@1.0.0]}}
      expect: [{severity: error, field: spec.profiles, message: links 0}]
    - name: an infra and a full profile
      state:
        ClusterTemplate/standard: {spec: {profiles: [base@1.0.0, whole@1.0.0]}}
      expect: [{message: links 2}]
    - name: two versions of the infra profile
      state:
        ClusterTemplate/standard: {spec: {profiles: [base@1.0.0, base@2.0.0]}}
      expect: [{message: base more than once}]
    - name: two versions of an add-on
      state:
        ClusterTemplate/standard: {spec: {profiles: [base@1.0.0, logs@1.0.0, logs@1.1.0]}}
      expect: [{message: logs more than once}]
    - name: one version twice
      state:
        ClusterTemplate/standard: {spec: {profiles: [base@1.0.0, base@1.0.0]}}
      expect: [{message: base more than once}]
    - name: a cluster without a template links no infra profile
      state:
        Cluster/eu-1: {spec: {template: null, profiles: [logs@1.0.0]}}
      expect: [{cluster: eu-1, field: spec.profiles}]
