apiVersion: fleetgate/v1
kind: Policy
metadata: {name: duplicate-name}
spec:
  description: No two documents share an identity, and no two pools, packs, variables or hosts a name.
  rationale: With two of one name, there is no telling which is meant.
  remedy: Rename or remove one.
