apiVersion: fleetgate/v1
kind: Policy
metadata: {name: variable-undeclared}
spec:
  description: A pack uses only variables that its profile declares.
  rationale: An undeclared variable gets no value, and its macro reaches the cluster as written.
  remedy: Declare the variable in the profile, or correct its name.
  target: ClusterProfile
  validations:
    - forEach: profile.uses
      expression: item.declared
      messageExpression: >-
        'The pack ' + item.pack + ' uses the variable ' + item.name + ', which ' + profile.id +
        ' does not declare.'
      fixExpression: >-
        (item.nearest != '' ? 'Did you mean ' + item.nearest + '? If not, add' : 'Add') +
        ' `- {name: ' + item.name + '}` to its variables.'
