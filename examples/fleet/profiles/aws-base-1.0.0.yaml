apiVersion: fleetgate/v1
kind: ClusterProfile
metadata:
  name: aws-base
spec:
  version: 1.0.0
  type: infra
  cloudType: aws
  variables:
    - {name: podCidr, format: ipv4cidr, required: true, immutable: true}
    - {name: maxPods, format: number, default: 110}
    - {name: oidcIssuer, required: true, regex: "^https://"}
    - {name: registryToken, required: true, sensitive: true}
  packs:
    - {name: ubuntu, layer: os, version: "24.04"}
    - name: kubernetes
      layer: k8s
      version: 1.35.8
      values:
        pack:
          podCIDR: "{{ .spectro.var.podCidr }}"
        kubeadmconfig:
          apiServer:
            extraArgs:
              oidc-issuer-url: "{{ .spectro.var.oidcIssuer }}"
          kubeletExtraArgs:
            max-pods: "{{ .spectro.var.maxPods }}"
    - {name: cilium, layer: cni, version: 1.18.4, valuesFile: values/cilium.yaml}
    - {name: aws-ebs, layer: csi, version: 1.41.0}
