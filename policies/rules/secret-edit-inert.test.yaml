apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: secret-edit-inert}
spec:
  extends: cloud
  documents:
    ClusterProfile/base@1.0.0: {spec: {variables: [{name: login, sensitive: true}]}}
    Cluster/eu-1:
      spec: {confirmedFor: [base@1.0.0], variables: {base: {login: {secretRef: registry}}}}
    Secret/registry: {apiVersion: v1, stringData: {password: first}}
    Secret/other: {$copy: Secret/registry}
  cases:
    - name: the Secret changes while no node rolls
      after:
        Secret/registry: &edit {stringData: {password: second}}
      expect: [{cluster: eu-1, severity: warning, document: Secret/registry, fix: rolloutAfter}]
    - name: a SealedSecret does
      before:
        SealedSecret/registry: {apiVersion: bitnami.com/v1alpha1, spec: {encryptedData: {password: AgA1}}}
      after:
        SealedSecret/registry: {spec: {encryptedData: {password: AgA2}}}
      expect: [{document: SealedSecret/registry}]
    - name: the control plane rolls with it
      after:
        Secret/registry: *edit
        Cluster/eu-1: {spec: {controlPlane: {rolloutAfter: 2027-01-04T12:00:00Z}}}
      expect: []
    - name: no variable refers to it
      after:
        Secret/other: *edit
        Cluster/eu-1: {spec: {workerPools: [{name: data, replicas: 3}]}}
      expect: []
