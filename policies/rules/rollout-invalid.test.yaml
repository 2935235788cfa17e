apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: rollout-invalid}
spec:
  extends: cloud
  cases:
    - name: no surge, and nothing unavailable
      state:
        Cluster/eu-1:
          spec:
            workerPools:
              - {name: general, rollout: {strategy: Custom, maxSurge: 0, maxUnavailable: 0}}
              - {name: data, rollout: {strategy: Custom, maxSurge: 0%, maxUnavailable: 0%}}
      expect: [{severity: error, field: "spec.workerPools[general].rollout"}, {message: data}]
    - name: one of the two is enough, even a percentage that rounds to none
      state:
        Cluster/eu-1: &custom
          spec:
            workerPools:
              - {name: general, rollout: {strategy: Custom, maxSurge: 2, maxUnavailable: 0}}
              - {name: data, rollout: {strategy: Custom, maxSurge: 0, maxUnavailable: 10%}}
      expect: []
    - name: Custom on a managed cluster
      state:
        ClusterProfile/base@1.0.0: {spec: {cloudType: gke}}
        Cluster/eu-1: *custom
      expect: [{message: general has a Custom rollout}, {message: data has a Custom rollout}]
    - name: Custom on Edge
      state:
        ClusterProfile/base@1.0.0: {spec: {cloudType: edge-native}}
        Cluster/eu-1: *custom
      expect: [{message: edge-native}, {message: edge-native}]
    - name: an autoscaler's minimum is above its maximum, and not merely equal
      state:
        Cluster/eu-1:
          spec:
            workerPools:
              - {name: general, replicas: null, autoscaler: {min: 4, max: 4}}
              - {name: data, replicas: null, autoscaler: {min: 5, max: 4}}
      expect: [{field: "spec.workerPools[data].autoscaler"}]
