apiVersion: fleetgate/v1
kind: Policy
metadata: {name: packs-are-recent}
spec:
  description: No profile holds a network pack older than the oldest that the team supports.
  rationale: A release that is copied from an old one brings its old packs back with it.
  target: ClusterProfile
  variables:
    - {name: oldest, expression: "{'cilium': '1.17.0', 'calico': '3.29.0'}"}
  validations:
    - forEach: profile.packs
      expression: >-
        !(item.name in variables.oldest) ||
        (isSemver(item.version, true) &&
        !semver(item.version, true).isLessThan(semver(variables.oldest[item.name])))
      fieldPath: item.version
      messageExpression: "profile.id + ' holds ' + item.name + ' ' + item.version + '.'"
      fixExpression: "'Use ' + variables.oldest[item.name] + ' or later.'"
