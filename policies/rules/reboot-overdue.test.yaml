apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: reboot-overdue}
spec:
  extends: cloud
  documents:
    ClusterStatus/eu-1:
      spec:
        observedAt: 2027-01-04T09:00:00Z
        hosts: [{name: data-1, pool: data, os: {rebootPendingSince: 2026-12-28T12:00:00Z}}]
  cases:
    - {name: a reboot has waited seven days, state: {}, expect: []}
    - name: it has waited longer
      now: &later 2027-01-04T12:00:01Z
      state: {}
      expect: [{cluster: eu-1, severity: warning, document: ClusterStatus/eu-1, message: data-1}]
    - name: two hosts wait, which is one finding
      state:
        ClusterStatus/eu-1:
          spec:
            hosts:
              - {name: data-1, os: {rebootPendingSince: 2026-12-20T12:00:00Z}}
              - {name: data-2, pool: data, os: {rebootPendingSince: 2026-12-01T12:00:00Z}}
      expect: [{message: data-2 has needed one for 34 days}]
    - name: reboots are automatic
      now: *later
      state:
        MaintenancePolicy/weekly: {spec: {osUpdates: {reboots: automatic}}}
      expect: []
