apiVersion: fleetgate/v1
kind: Policy
metadata: {name: scaled-away}
spec:
  description: A person approves a pool going to zero, or a control plane shrinking.
  rationale: The first evicts every pod of the pool, and the second lowers what etcd can survive.
  remedy: Check that it is meant, then approve the pull request.
  severity: review
  operations: [UPDATE]
  validations:
    - forEach: change.steps
      expression: >-
        item.nodes >= item.nodesBefore || !item.sized || (item.nodes > 0 && item.pool != 'control-plane')
      fieldPath: item.replicas
      messageExpression: >-
        'The pool ' + item.pool + ' shrinks from ' + string(item.nodesBefore) + ' to ' + string(item.nodes) + ' nodes.'
