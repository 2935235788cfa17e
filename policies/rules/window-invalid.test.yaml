apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: window-invalid}
spec:
  extends: cloud
  cases:
    - name: a window ends at midnight, and a cron passes it
      state:
        MaintenancePolicy/weekly:
          spec:
            timeZone: Europe/Berlin
            windows: [{days: [Sat], start: "22:00", hours: 2}, {cron: 0 22 * * SUN, hours: 8}]
      expect: []
    - name: a window passes midnight
      state:
        MaintenancePolicy/weekly: {spec: {windows: [{days: [Sat], start: "22:30", hours: 2}]}}
      expect: [{severity: error, field: "spec.windows[0]", message: 30 minutes past midnight}]
    - name: a cron never fires
      state:
        MaintenancePolicy/weekly: {spec: {windows: [{cron: 0 2 30 2 *, hours: 3}]}}
      expect: [{message: never fires}]
    - name: a cron fires only in leap years
      state:
        MaintenancePolicy/weekly: {spec: {windows: [{cron: 0 2 29 2 *, hours: 3}]}}
      expect: []
    - name: the policy's time zone is unknown
      state:
        MaintenancePolicy/weekly: {spec: {timeZone: Europe/Berlim}}
      expect: [{field: spec.timeZone, fix: Europe/Berlin}]
    - name: a cluster's time zone is unknown
      state:
        Cluster/eu-1: {spec: {timeZone: Mars/Olympus}}
      expect: [{cluster: eu-1, field: spec.timeZone}]
