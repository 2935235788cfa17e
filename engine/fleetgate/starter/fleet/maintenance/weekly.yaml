# yaml-language-server: $schema=../.fleetgate-schemas/MaintenancePolicy.json
apiVersion: fleetgate/v1
kind: MaintenancePolicy
metadata:
  name: weekly
spec:
  # In each cluster's own time zone. An upgrade starts in the next of these.
  windows:
    - days: [Tue, Wed, Thu]
      start: "03:00"
      hours: 3
