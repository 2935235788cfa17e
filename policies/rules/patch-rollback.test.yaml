apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: patch-rollback}
spec:
  extends: cloud
  documents:
    ClusterProfile/base@1.1.0: {$copy: ClusterProfile/base@1.0.0}
  cases:
    - name: a patch falls, which is one finding with the pools'
      after:
        ClusterProfile/base@1.1.0: {spec: {packs: [{name: kubernetes, version: 1.35.7}]}}
        ClusterTemplate/standard: &link {spec: {profiles: [base@1.1.0]}}
      expect: [{cluster: eu-1, severity: review, message: from 1.35.8 to 1.35.7}]
    - name: a freed pool goes back to the control plane's patch
      before:
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: 1.35.9}]}}
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: data, holdAt: null}]}}
      expect: [{message: The pool data}]
    - name: 10 is above 8
      after:
        ClusterProfile/base@1.1.0: {spec: {packs: [{name: kubernetes, version: 1.35.10}]}}
        ClusterTemplate/standard: *link
      expect: []
    - name: a missing patch is no fall
      after:
        ClusterProfile/base@1.1.0: {spec: {packs: [{name: kubernetes, version: 1.35.x}]}}
        ClusterTemplate/standard: *link
      expect: []
    - name: nor is a suffix
      after:
        ClusterProfile/base@1.1.0: {spec: {packs: [{name: kubernetes, version: 1.35.8-rev2}]}}
        ClusterTemplate/standard: *link
      expect: []
