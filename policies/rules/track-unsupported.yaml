apiVersion: fleetgate/v1
kind: Policy
metadata: {name: track-unsupported}
spec:
  description: A cluster's track has more than 60 days of support left.
  rationale: Security fixes for a track stop three months after upstream's end of life.
  remedy: Plan the move to the next track. `fleetgate route` lists the pull requests.
  severity: warning
  validations:
    - expression: "!has(cluster.support.daysLeft) || cluster.support.daysLeft > 60"
      fieldPath: cluster.kubernetes
      messageExpression: >-
        'Support for 1.' + string(cluster.kubernetes.minor) +
        (cluster.support.daysLeft < 0 ? ' ended by ' : ' ends on ') + cluster.support.ends + '.'
