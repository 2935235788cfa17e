apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: class-missing}
spec:
  extends: cluster-api
  cases:
    - {name: the class is in the repository, state: {}, expect: []}
    - name: it is not
      state: {ClusterClass/standard: null}
      expect: [{cluster: shop, severity: warning, message: standard}]
    - name: the version rules still run
      before: {ClusterClass/standard: null}
      after:
        Cluster/shop: {spec: {topology: {version: v1.37.1}}}
      expect: [{cluster: shop}, {rule: track-skipped}]
    - name: a changed variable may repave
      before: {ClusterClass/standard: null}
      after:
        Cluster/shop: {spec: {topology: {variables: [{name: region, value: hel1}]}}}
      expect: [{cluster: shop}, {rule: may-repave}]
