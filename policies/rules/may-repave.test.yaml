apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: may-repave}
spec:
  extends: cloud
  cases:
    - name: a Kubernetes value that no table lists
      after:
        ClusterProfile/base@1.1.0:
          $copy: ClusterProfile/base@1.0.0
          spec: {packs: [{name: kubernetes, values: {kubeadmconfig: {ntp: {enabled: true}}}}]}
        ClusterTemplate/standard: {spec: {profiles: [base@1.1.0]}}
      expect: [{cluster: eu-1, severity: review, message: ntp.enabled}]
    - name: a repave that is certain
      after:
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0]}}
      expect: []
