apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: upgrade-now}
spec:
  extends: cloud
  cases:
    - name: the window is bypassed
      after:
        ClusterTemplate/standard: {spec: {profiles: [base@2.0.0], upgradeNow: 2027-01-04T12:00:00Z}}
      expect: [{cluster: eu-1, severity: review, field: spec.upgradeNow}]
    - name: an old upgradeNow stays as it is
      before:
        ClusterTemplate/standard: {spec: {upgradeNow: 2026-11-01T12:00:00Z}}
      after:
        ClusterTemplate/standard: &upgrade {spec: {profiles: [base@2.0.0]}}
      expect: []
    - name: a policy edit brings the start forward
      after:
        ClusterTemplate/standard: *upgrade
        MaintenancePolicy/weekly: &monday {spec: {windows: [{days: [Mon], start: "13:00", hours: 4}]}}
      expect: [{document: MaintenancePolicy/weekly, message: 2027-01-05T03:00:00Z}]
    - name: a policy edit puts the start back
      after:
        ClusterTemplate/standard: *upgrade
        MaintenancePolicy/weekly: {spec: {windows: [{days: [Sat], start: "03:00", hours: 4}]}}
      expect: []
    - name: a policy edit while nothing waits
      after: {MaintenancePolicy/weekly: *monday}
      expect: []
