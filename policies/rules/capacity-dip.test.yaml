apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: capacity-dip}
spec:
  extends: cloud
  cases:
    - name: ContractFirst
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: data, diskGiB: 200, rollout: {strategy: ContractFirst}}]}}
      expect: [{cluster: eu-1, severity: warning, message: 1 of its 2 nodes}]
    - name: bare metal, whatever the strategy
      before:
        Cluster/eu-1: {spec: {workerPools: [{name: data, bareMetal: true}]}}
      after: &disk
        Cluster/eu-1: {spec: {workerPools: [{name: data, diskGiB: 200}]}}
      expect: [{message: The pool data}]
    - name: a percentage rounds down
      after:
        Cluster/eu-1:
          spec:
            workerPools:
              - {name: general, diskGiB: 200, rollout: {strategy: Custom, maxSurge: 1, maxUnavailable: 35%}}
      expect: [{message: 7 of its 10 nodes}]
    - {name: ExpandFirst, after: *disk, expect: []}
