apiVersion: fleetgate/v1
kind: MaintenancePolicy
metadata:
  name: weeknights
spec:
  windows:
    - {days: [Tue, Wed, Thu], start: "01:00", hours: 5}
