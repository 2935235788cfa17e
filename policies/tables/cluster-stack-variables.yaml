# The variables of a Cluster Stack that repave its control plane, whether or not its class is in
# the repository. Names are compared in lower case and without underscores.
- oidc*
- "*etcd*encryption*"
- "*encryption*etcd*"
- dnsservers
- "*controlplanemachinetype*"
- "*controlplane*placement*"
