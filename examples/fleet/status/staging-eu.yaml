apiVersion: fleetgate/v1
kind: ClusterStatus
metadata:
  name: staging-eu
spec:
  observedAt: '2027-01-04T11:00:00Z'
  hosts:
    - {name: cp-1, pool: control-plane, kubelet: v1.36.4, image: Ubuntu 24.04.3 LTS, os: {updates: 6, securityUpdates: 2, pendingSince: '2027-01-02T04:00:00Z', cves: 3}}
    - {name: general-1, pool: general, kubelet: v1.36.4, image: Ubuntu 24.04.3 LTS, os: {updates: 6, cves: 3}, drain: {budgets: [shop/postgres]}}
    - {name: general-2, pool: general, kubelet: v1.36.4, image: Ubuntu 24.04.3 LTS, os: {updates: 0}}
    - {name: general-3, pool: general, ready: false, kubelet: v1.36.4, image: Ubuntu 24.04.3 LTS, os: {updates: 6}}
