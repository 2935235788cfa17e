apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: update-round}
spec:
  extends: cloud
  documents:
    ClusterStatus/eu-1:
      spec:
        observedAt: 2027-01-04T09:00:00Z
        hosts: [{name: data-1, pool: data, os: {updates: 2}}]
  cases:
    - name: a round is added
      after: &round
        UpdateRound/january: {spec: {cluster: eu-1}}
      expect: [{cluster: eu-1, severity: review, document: UpdateRound/january}]
    - name: an earlier round gets a note
      before: *round
      after:
        UpdateRound/january: {metadata: {description: For the kernel fix.}}
      expect: []
    - {name: a round is removed, before: *round, after: {UpdateRound/january: null}, expect: [], applies: false}
    - {name: a round has merged, state: *round, expect: []}
