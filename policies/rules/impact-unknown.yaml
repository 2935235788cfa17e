apiVersion: fleetgate/v1
kind: Policy
metadata: {name: impact-unknown}
spec:
  description: The plan knows what each changed field does.
  rationale: Cluster API rolls no machine for these fields, but a provider may act on them in its own way.
  remedy: Check the field in the provider's documentation.
  severity: warning
  operations: [UPDATE]
  validations:
    - forEach: change.consequences
      expression: item.caveat != 'impact-unknown'
      messageExpression: "'What this does is up to the provider: ' + item.cause + '.'"
