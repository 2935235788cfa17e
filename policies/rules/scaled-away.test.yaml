apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: scaled-away}
spec:
  extends: cloud
  cases:
    - name: a pool goes to zero
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: data, replicas: 0}]}}
      expect: [{cluster: eu-1, severity: review, field: "spec.workerPools[data].replicas"}]
    - name: it goes to zero while its hardware changes
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: data, replicas: 0, instanceType: r7i.large}]}}
      expect: [{message: from 2 to 0}]
    - name: the control plane shrinks
      after:
        Cluster/eu-1: {spec: {controlPlane: {replicas: 1}}}
      expect: [{field: spec.controlPlane.replicas, message: from 3 to 1}]
    - name: a pool shrinks to one, another may scale to zero, and the control plane grows
      after:
        Cluster/eu-1:
          spec:
            controlPlane: {replicas: 5}
            workerPools: [{name: general, replicas: 1}, {name: data, replicas: null, autoscaler: {min: 0, max: 4}}]
      expect: []
