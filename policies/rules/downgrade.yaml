apiVersion: fleetgate/v1
kind: Policy
metadata: {name: downgrade}
spec:
  description: No control plane or pool falls to an earlier minor.
  rationale: >-
    Kubernetes cannot go back a minor: stored objects and etcd have moved on. A Cluster API
    topology refuses an earlier patch too.
  remedy: Go forward to a release with the fix, or build a new cluster on the old version.
  operations: [UPDATE]
  variables:
    - {name: plane, expression: change.controlPlane}
  validations:
    - expression: >-
        !variables.plane.falls || variables.plane.reverts ||
        (variables.plane.after.minor == variables.plane.written.minor && !cluster.platform.refusesPatchDowngrade)
      fieldPath: change.controlPlane
      messageExpression: >-
        'Kubernetes falls from ' + variables.plane.written.version + ' to ' + variables.plane.after.version + '.'
    # A pool that falls with its control plane, or by a moved hold, has that one finding.
    - forEach: change.pools
      expression: >-
        item.after.minor >= item.written.minor || has(item.hold) ||
        variables.plane.after.minor < variables.plane.written.minor
      fieldPath: item.kubernetes
      messageExpression: >-
        'The pool ' + item.name + ' falls from ' + item.written.version + ' to ' + item.after.version + '.'
      fix: Keep its version, or add a new pool on the old one and then delete this one.
