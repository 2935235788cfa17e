# The node labels from which `fleetgate observe` learns a node's pool.

# A node with one of these keys is in the control plane.
controlPlane:
  - node-role.kubernetes.io/control-plane
  - node-role.kubernetes.io/master
  - node-role.kubernetes.io/controlplane # RKE
  - node-role.kubernetes.io/etcd # A dedicated member counts toward the quorum too.
  - node.kubernetes.io/microk8s-controlplane

# The value of one of these is the pool's name. The first that a node has decides.
pool:
  - karpenter.sh/nodepool
  - karpenter.sh/provisioner-name
  - eks.amazonaws.com/nodegroup
  - alpha.eksctl.io/nodegroup-name
  - cloud.google.com/gke-nodepool
  - kubernetes.azure.com/agentpool
  - agentpool # AKS, before the label above
  - topology.cluster.x-k8s.io/deployment-name
  - topology.cluster.x-k8s.io/pool-name
  - cluster.x-k8s.io/deployment-name
  - cluster.x-k8s.io/pool-name
  - hcloud/node-group # Hetzner's autoscaler
  - kops.k8s.io/instancegroup
  - doks.digitalocean.com/node-pool
  - nodepool
  - node-pool
  - pool
