apiVersion: fleetgate/v1
kind: Policy
metadata: {name: input-limit}
spec:
  description: No file is over 16 MiB, nested over 100 deep, or over a million nodes with its aliases.
  rationale: The limits bound the time and memory that a pull request can take.
  remedy: Split the file, or simplify the value.
