apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: track-mismatch}
spec:
  extends: cluster-api
  documents:
    Cluster/shop: {spec: {topology: {classRef: {name: hetzner-apalla-1-35-v2}}}}
  cases:
    - {name: the class is for the version's track, state: {}, expect: []}
    - name: the version is a track ahead
      state:
        Cluster/shop: {spec: {topology: {version: v1.36.4}}}
      expect: [{cluster: shop, severity: error}]
    - name: the class moves without the version
      after:
        Cluster/shop: {spec: {topology: {classRef: {name: hetzner-apalla-1-36-v1}}}}
      expect: [{cluster: shop}]
    - name: both move
      after:
        Cluster/shop: {spec: {topology: {classRef: {name: hetzner-apalla-1-36-v1}, version: v1.36.4}}}
      expect: []
