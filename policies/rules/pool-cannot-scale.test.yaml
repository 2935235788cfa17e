apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: pool-cannot-scale}
spec:
  extends: cluster-api
  cases:
    - name: the control plane leaves a kubeadm pool a minor behind
      state:
        KubeadmControlPlane/depot: &minor {spec: {version: v1.36.4}}
      expect: [{cluster: depot, severity: warning, document: MachineDeployment/general}]
    - name: only a patch behind
      after:
        KubeadmControlPlane/depot: {spec: {version: v1.35.9}}
      expect: []
    - name: the pool does not use kubeadm
      before:
        TalosConfigTemplate/general: {$copy: KubeadmConfigTemplate/general}
        MachineDeployment/general: {spec: {template: {spec: {bootstrap: {configRef: {kind: TalosConfigTemplate}}}}}}
      after: {KubeadmControlPlane/depot: *minor}
      expect: []
