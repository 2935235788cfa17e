apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: control-plane-size}
spec:
  extends: cloud
  cases:
    - name: one, three and five
      state:
        Cluster/one: {$copy: Cluster/eu-1, spec: {controlPlane: {replicas: 1}}}
        Cluster/five: {$copy: Cluster/eu-1, spec: {controlPlane: {replicas: 5}}}
      expect: []
    - name: two, four and seven
      state:
        Cluster/two: &two {$copy: Cluster/eu-1, spec: {controlPlane: {replicas: 2}}}
        Cluster/four: &four {$copy: Cluster/eu-1, spec: {controlPlane: {replicas: 4}}}
        Cluster/seven: {$copy: Cluster/eu-1, spec: {controlPlane: {replicas: 7}}}
      expect:
        - {cluster: two, severity: error, field: spec.controlPlane.replicas}
        - {cluster: four}
        - {cluster: seven}
    - name: on Edge, four and still not two
      state:
        ClusterProfile/base@1.0.0: {spec: {cloudType: edge-native}}
        Cluster/two: *two
        Cluster/four: *four
      expect: [{cluster: two}]
    - name: a managed cluster leaves it out
      state:
        ClusterProfile/base@1.0.0: {spec: {cloudType: eks}}
        Cluster/eu-1: {spec: {controlPlane: null}}
      expect: []
