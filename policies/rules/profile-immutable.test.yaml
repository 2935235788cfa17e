apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: profile-immutable}
spec:
  extends: cloud
  cases:
    - name: a pack of a linked version changes
      after:
        ClusterProfile/base@1.0.0: &edit {spec: {packs: [{name: cilium, version: 1.17.5}]}}
      expect: [{severity: error, field: "spec.packs[cilium].version", fix: fleetgate release base 1.0.1}]
    - name: the same change moves the template off it
      after:
        ClusterProfile/base@1.0.0: *edit
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: [{document: ClusterProfile/base@1.0.0}]
    - name: a variable is declared
      after:
        ClusterProfile/base@1.0.0: {spec: {variables: [{name: domain}]}}
      expect: [{message: variables}]
    - name: its values file changes
      before: &withFile
        ClusterProfile/base@1.0.0: {spec: {packs: [{name: cilium, valuesFile: cilium.yaml}]}}
        cilium.yaml: "hubble: true"
      after: {cilium.yaml: "hubble: false"}
      expect: [{document: cilium.yaml}]
    - name: a version that no template links changes
      after: {ClusterProfile/base@2.0.0: *edit}
      expect: []
    - name: comments, layout and metadata change
      before: *withFile
      after:
        ClusterProfile/base@1.0.0: {metadata: {description: The base of every cluster.}}
        cilium.yaml: "{hubble: true} # For flow logs."
      expect: []
