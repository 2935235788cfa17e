apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: hold-unsupported}
spec:
  extends: edge
  documents:
    Cluster/store-1: {spec: {workerPools: [{name: tills, holdAt: 1.35.8}]}}
  cases:
    - {name: Edge with PXK-E, state: {}, expect: []}
    - name: Edge with Canonical
      state:
        ClusterProfile/store@1.0.0:
          spec: {packs: [&other {name: edge-k8s, $delete: true}, {name: edge-canonical, layer: k8s, version: 1.35.8}]}
      expect: []
    - name: Edge with K3s
      state:
        ClusterProfile/store@1.0.0: {spec: {packs: [*other, {name: edge-k3s, layer: k8s, version: 1.35.8}]}}
      expect: [{severity: error, field: "spec.workerPools[tills].holdAt", message: edge-k3s}]
    - name: Edge with RKE2
      state:
        ClusterProfile/store@1.0.0: {spec: {packs: [*other, {name: edge-rke2, layer: k8s, version: 1.35.8}]}}
      expect: [{message: edge-rke2}]
    - {name: AWS, state: {ClusterProfile/store@1.0.0: {spec: {cloudType: aws}}}, expect: []}
    - {name: Azure, state: {ClusterProfile/store@1.0.0: {spec: {cloudType: azure}}}, expect: []}
    - {name: GCP, state: {ClusterProfile/store@1.0.0: {spec: {cloudType: gcp}}}, expect: []}
    - {name: MAAS, state: {ClusterProfile/store@1.0.0: {spec: {cloudType: maas}}}, expect: []}
    - {name: vSphere, state: {ClusterProfile/store@1.0.0: {spec: {cloudType: vsphere}}}, expect: []}
    - {name: CloudStack, state: {ClusterProfile/store@1.0.0: {spec: {cloudType: cloudstack}}}, expect: []}
    - {name: EKS, state: {ClusterProfile/store@1.0.0: {spec: {cloudType: eks}}}, expect: [{message: eks}]}
    - {name: Hetzner, state: {ClusterProfile/store@1.0.0: {spec: {cloudType: hetzner}}}, expect: [{message: hetzner}]}
