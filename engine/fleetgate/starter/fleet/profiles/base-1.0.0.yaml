# yaml-language-server: $schema=../.fleetgate-schemas/ClusterProfile.json
# Once a template links a version, it is frozen. Edit it anyway, and then run
# `fleetgate release base VERSION` to make the edit a new version.
apiVersion: fleetgate/v1
kind: ClusterProfile
metadata:
  name: base
spec:
  version: 1.0.0
  type: infra
  cloudType: aws
  variables:
    - name: podCidr
      description: The pod network. It cannot change in a running cluster.
      format: ipv4cidr
      required: true
      immutable: true
  packs:
    - name: ubuntu
      layer: os
      version: "24.04"
    - name: kubernetes
      layer: k8s
      version: 1.36.1
      values:
        pack:
          podCIDR: "{{ .spectro.var.podCidr }}"
    - name: cilium
      layer: cni
      version: 1.18.2
    - name: ebs
      layer: csi
      version: 1.48.0
