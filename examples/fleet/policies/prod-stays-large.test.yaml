apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: prod-stays-large}
spec:
  extends: cloud # A sample fleet: the production cluster eu-1, whose pool `general` has 10 nodes.
  cases:
    - name: half of a pool goes
      after: &halved
        Cluster/eu-1: {spec: {workerPools: [{name: general, replicas: 5}]}}
      expect:
        - {cluster: eu-1, message: from 10 to 5, field: "spec.workerPools[general].replicas"}
    - name: less than half goes
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: general, replicas: 6}]}}
      expect: []
    - name: staging may shrink
      before:
        Cluster/eu-1: {metadata: {labels: {env: staging}}}
      after: *halved
      expect: []
      applies: false
    - name: relabelling in the same change does not help
      after:
        Cluster/eu-1:
          metadata: {labels: {env: staging}}
          spec: {workerPools: [{name: general, replicas: 1}]}
      expect: [{cluster: eu-1}]
