apiVersion: fleetgate/v1
kind: MaintenancePolicy
metadata:
  name: after-closing
spec:
  windows:
    - {cron: "0 23 * * SUN", hours: 6}
