apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: track-not-current}
spec:
  extends: cloud
  documents:
    ClusterProfile/base@1.1.0:
      $copy: ClusterProfile/base@1.0.0
      spec: {packs: [{name: kubernetes, version: 1.35.9}]}
  cases:
    - name: from an older release
      after:
        ClusterTemplate/standard: &upgrade {spec: {profiles: [base@2.0.0]}}
      expect: [{cluster: eu-1, severity: error, fix: base@1.1.0}]
    - name: from the latest release
      before:
        ClusterTemplate/standard: {spec: {profiles: [base@1.1.0]}}
      after: {ClusterTemplate/standard: *upgrade}
      expect: []
    - name: releases are in the order of their numbers
      before:
        ClusterProfile/base@1.9.0: {$copy: ClusterProfile/base@1.1.0}
        ClusterProfile/base@1.10.0: {$copy: ClusterProfile/base@1.1.0}
      after: {ClusterTemplate/standard: *upgrade}
      expect: [{fix: base@1.10.0}]
    - name: the change deletes the latest release
      after:
        ClusterProfile/base@1.1.0: null
        ClusterTemplate/standard: *upgrade
      expect: [{fix: base@1.1.0}]
    - name: the change adds the latest release
      before:
        ClusterProfile/base@1.1.0: null
      after:
        ClusterProfile/base@1.2.0: {$copy: ClusterProfile/base@1.0.0}
        ClusterTemplate/standard: *upgrade
      expect: [{fix: base@1.2.0}]
    - name: the latest release was withdrawn at the base
      before:
        ClusterProfile/base@1.1.0: &withdrawn {metadata: {annotations: {fleetgate/withdrawn: It breaks DNS.}}}
      after: {ClusterTemplate/standard: *upgrade}
      expect: []
    - name: the same change withdraws it
      after:
        ClusterProfile/base@1.1.0: *withdrawn
        ClusterTemplate/standard: *upgrade
      expect: [{fix: base@1.1.0}]
    - name: a skip is one finding, of its own rule
      after:
        ClusterTemplate/standard: {spec: {profiles: [base@3.0.0]}}
      expect: [{rule: track-skipped}]
      applies: false
