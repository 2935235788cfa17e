apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: host-override-invalid}
spec:
  extends: edge
  cases:
    - name: labels in the reserved namespaces and their subdomains
      state:
        Cluster/store-1:
          spec:
            controlPlane:
              hosts:
                - {name: a, labels: {kubernetes.io/role: till}}
                - {name: b, labels: {k8s.io/role: till}}
                - {name: c, labels: {topology.kubernetes.io/zone: front}}
      expect: [{severity: error, message: host a}, {message: host b}, {message: host c}]
    - name: labels that only resemble them
      state:
        Cluster/store-1:
          spec:
            controlPlane:
              hosts: [{name: a, labels: {notkubernetes.io/role: x, k8s.io.example.com/role: x, x-k8s.io/role: x}}]
      expect: []
    - name: a host repeats a taint's key and effect
      state:
        Cluster/store-1:
          spec:
            controlPlane:
              hosts: [{name: a, taints: &twice [&pos {key: pos, effect: NoSchedule}, {key: pos, value: b, effect: NoSchedule}]}]
      expect: [{message: "pos:NoSchedule twice"}]
    - name: a pool repeats one
      state:
        Cluster/store-1: {spec: {workerPools: [{name: tills, taints: *twice}]}}
      expect: [{field: "spec.workerPools[tills].taints"}]
    - name: one key with two effects, and a host that overrides its pool
      state:
        Cluster/store-1:
          spec:
            workerPools:
              - {name: tills, taints: [*pos, {key: pos, effect: NoExecute}], hosts: [{name: a, taints: [*pos]}]}
      expect: []
