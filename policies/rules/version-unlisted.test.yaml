apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: version-unlisted}
spec:
  extends: cluster-api
  documents:
    ClusterClass/standard: {spec: {kubernetesVersions: [v1.35.8, v1.36.4]}}
  cases:
    - {name: the version is listed, state: {}, expect: []}
    - name: another patch of a listed minor
      state:
        Cluster/shop: &patch {spec: {topology: {version: v1.35.9}}}
      expect: [{cluster: shop, severity: error, field: spec.topology.version}]
    - name: the class drops the version that its cluster runs
      after:
        ClusterClass/standard: {spec: {kubernetesVersions: [v1.36.4]}}
      expect: [{cluster: shop}]
    - name: the class has no list
      state:
        ClusterClass/standard: {spec: {kubernetesVersions: null}}
        Cluster/shop: *patch
      expect: []
