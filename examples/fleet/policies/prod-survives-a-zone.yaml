apiVersion: fleetgate/v1
kind: Policy
metadata: {name: prod-survives-a-zone}
spec:
  description: In the cloud, production's control plane and pools have three nodes and three zones.
  rationale: Then etcd keeps its majority when a zone fails, and every pool keeps two thirds of its nodes.
  matchConditions:
    - {name: prod, expression: "'env' in cluster.labels && cluster.labels.env == 'prod'"}
    - {name: own-machines, expression: cluster.platform.kind == 'iaas'}
  validations:
    - forEach: cluster.nodePools
      expression: size(item.zones) >= 3
      fieldPath: item.zones
      messageExpression: "item.name + ' is spread over ' + string(size(item.zones)) + ' zones.'"
      fix: List three zones. This repaves the pool.
    - forEach: cluster.nodePools
      expression: item.replicas >= 3 || item.replicas == 0
      fieldPath: item.replicas
      messageExpression: "item.name + ' has ' + string(item.replicas) + ' nodes for three zones.'"
      fix: Give it three nodes or more.
