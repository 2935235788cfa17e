apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: clusters-are-labelled}
spec:
  extends: cloud
  documents:
    Cluster/eu-1: {metadata: {labels: {region: eu}}}
  cases:
    - {name: both labels, state: {}, expect: []}
    - name: no labels
      state:
        Cluster/eu-1: {metadata: {labels: null}}
      expect: [{message: label env}, {message: label region}]
    - name: an env that the other policies would not match
      state:
        Cluster/eu-1: {metadata: {labels: {env: production}}}
      expect: [{field: metadata.labels.env}]
