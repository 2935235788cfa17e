apiVersion: fleetgate/v1
kind: Policy
metadata: {name: clusters-are-labelled}
spec:
  description: Every cluster has the labels `env` and `region`, and `env` is staging or prod.
  rationale: Owners, waivers and other policies choose clusters by label, and pass over one that lacks it.
  validations:
    - forEach: "['env', 'region']"
      expression: item in cluster.labels
      fieldPath: metadata.labels
      messageExpression: "'It has no label ' + item + '.'"
      fix: Add it under `metadata.labels`.
    - expression: "!has(cluster.labels.env) || cluster.labels.env in ['staging', 'prod']"
      fieldPath: metadata.labels.env
      messageExpression: "'Its env is ' + cluster.labels.env + '.'"
      fix: Write staging or prod.
