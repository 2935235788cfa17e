# Cluster API's objects, with the fields that its versions spell differently under one name.
# common.yaml describes the rows.
- {in: [cluster], paths: [version, release], action: repave}
- in: [cluster]
  paths: [clusterNetwork, controlPlaneEndpoint, className, infrastructureRef, cloudType]
  action: repave
  caveat: may-repave
- {in: [cluster], paths: [metadata], action: none}
- {in: [cluster], action: update, reach: cluster, caveat: impact-unknown}

- {in: [pool], paths: [rolloutAfter], when: removed, action: none}
- in: [pool]
  paths: [deferred]
  when: removed
  action: repave
  caveat: may-repave
  note: It catches up with whatever the cluster moved to while it was deferred.
- in: [pool]
  paths: [infrastructureTemplate, bootstrapTemplate]
  action: none
  caveat: template-edit-inert
- {in: [pool], paths: [replicas, autoscaler], action: scale}
- in: [pool]
  paths:
    - labels
    - annotations
    - metadata
    - timeouts
    - rollout
    - deferred
    - class.metadata
    - class.timeouts
    - class.controlPlane.timeouts
  action: update
- in: [pool]
  paths:
    - version
    - kind
    - name
    - failureDomain
    - failureDomains
    - infrastructureRef
    - bootstrapRef
    - rolloutAfter
    - kubeadmConfigSpec
    - variables
    - controlPlaneVariables
    - class.infrastructure
    - class.bootstrap
    - class.patches
    - class.controlPlane.kubeadmConfigSpec
    - class.controlPlane.kind
    - class.controlPlane.ref
    - class.defaults.failureDomain
    - class.defaults.failureDomains
  action: repave
- {in: [pool], paths: [anyVariables, extensions, poolClass], action: repave, caveat: may-repave}
- {in: [pool], action: update, caveat: impact-unknown}
