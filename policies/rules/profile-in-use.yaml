apiVersion: fleetgate/v1
kind: Policy
metadata: {name: profile-in-use}
spec:
  description: No profile version is linked both by a template and by a cluster without one.
  rationale: >-
    A template freezes the versions that it links, while a cluster without one may edit its
    own in place.
  remedy: Put the cluster on the template, or give it a version of its own.
  validations:
    - forEach: cluster.sharedProfiles
      expression: item.templates == ''
      messageExpression: "'It links ' + item.id + ', which the template ' + item.templates + ' links too.'"
