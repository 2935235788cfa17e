apiVersion: fleetgate/v1
kind: Policy
metadata: {name: prod-stays-large}
spec:
  description: Production never loses half of a pool at once.
  rationale: The nodes that remain must take the pool's pods, and a slip such as 1 for 12 looks harmless in a diff.
  target: Pool
  matchConditions:
    - {name: prod, expression: "'env' in cluster.labels && cluster.labels.env == 'prod'"}
    - {name: existed, expression: "oldPool != null && oldPool.replicas > 0"}
  variables:
    - {name: floor, expression: "oldPool.replicas / 2"}
  validations:
    - expression: pool.replicas > variables.floor
      fieldPath: pool.replicas
      messageExpression: >-
        'The pool ' + pool.name + ' shrinks from ' + string(oldPool.replicas) + ' to ' + string(pool.replicas) + '.'
      fix: Shrink it in steps, and watch each.
