apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: wave-skipped}
spec:
  extends: cloud
  documents:
    ClusterTemplate/staging: {$copy: ClusterTemplate/standard}
    ClusterTemplate/standard: {spec: {after: staging}}
  cases:
    - name: production goes first
      after:
        ClusterTemplate/standard: &upgrade {spec: {profiles: [base@2.0.0]}}
      expect: [{severity: error, document: ClusterTemplate/standard, field: "spec.profiles[0]"}]
    - name: both go in one change
      after: {ClusterTemplate/staging: *upgrade, ClusterTemplate/standard: *upgrade}
      expect: [{document: ClusterTemplate/standard}]
    - name: the same change drops `after`
      after:
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0], after: null}}
      expect: [{message: before staging}]
    - name: an add-on that staging lacks
      after:
        ClusterProfile/logs@1.0.0: {spec: {type: addon, packs: [{name: loki, layer: addon, version: 3.5.0}]}}
        ClusterTemplate/standard: {spec: {profiles: [base@1.0.0, logs@1.0.0]}}
      expect: [{message: logs@1.0.0}]
    - name: staging links it at the base
      before: {ClusterTemplate/staging: *upgrade}
      after: {ClusterTemplate/standard: *upgrade}
      expect: []
    - name: staging is on a later version already
      before:
        ClusterTemplate/staging: {spec: {profiles: [base@3.0.0]}}
      after: {ClusterTemplate/standard: *upgrade}
      expect: []
