apiVersion: fleetgate/v1
kind: Policy
metadata: {name: year-end-freeze}
spec:
  description: From 15 December to the year's end, nothing disrupts production's nodes.
  rationale: These are the busiest weeks, with the fewest people at work. What counts is the start, not the merge.
  remedy: Merge it in January. For an urgent fix, merge a Waiver first.
  operations: [UPDATE]
  matchConditions:
    - {name: prod, expression: "'env' in cluster.labels && cluster.labels.env == 'prod'"}
  variables:
    - {name: start, expression: "change.start == null ? now : change.start"}
    # CEL counts months from 0.
    - {name: frozen, expression: variables.start.getMonth() == 11 && variables.start.getDate() >= 15}
  validations:
    - expression: "!variables.frozen || !(change.impact in ['restart', 'reboot', 'repave'])"
      messageExpression: "'A ' + change.impact + ' would start at ' + string(variables.start) + '.'"
