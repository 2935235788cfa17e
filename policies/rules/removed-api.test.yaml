apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: removed-api}
spec:
  extends: cloud
  documents:
    ClusterProfile/base@1.0.0: {spec: {packs: [{name: kubernetes, version: 1.31.13}]}}
    ClusterProfile/base@2.0.0: {spec: {packs: [{name: kubernetes, version: 1.32.9}]}}
    Cluster/eu-1: {spec: {manifests: [apps/**]}}
    apps/flow.yaml: {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: batch}}
  cases:
    - name: the new minor does not serve a workload's API
      after:
        ClusterTemplate/standard: &upgrade {spec: {profiles: [base@2.0.0]}}
      expect: [{cluster: eu-1, severity: error, document: apps/flow.yaml, fix: flowcontrol.apiserver.k8s.io/v1.}]
    - name: the same change migrates it
      after:
        ClusterTemplate/standard: *upgrade
        apps/flow.yaml: &migrated {apiVersion: flowcontrol.apiserver.k8s.io/v1}
      expect: []
    - name: the new minor does not serve a pack manifest's API
      before:
        apps/flow.yaml: *migrated
        ClusterProfile/base@2.0.0:
          spec:
            packs:
              - name: cilium
                manifests:
                  - name: flow
                    content: |
                      apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
                      kind: PriorityLevelConfiguration
      after: {ClusterTemplate/standard: *upgrade}
      expect: [{document: ClusterProfile/base@2.0.0}]
    - name: a new manifest that the present minor does not serve
      after:
        apps/job.yaml: &job {apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: report}}
      expect: [{document: apps/job.yaml, fix: batch/v1}]
    - name: such a manifest is edited
      before: {apps/job.yaml: *job}
      after:
        apps/job.yaml: {spec: {schedule: "@daily"}}
      expect: [{document: apps/job.yaml}]
    - name: such a manifest is left alone
      before: {apps/job.yaml: *job}
      after:
        Cluster/eu-1: {spec: {workerPools: [{name: data, replicas: 3}]}}
      expect: []
    - name: an edited manifest that is still served
      after:
        apps/flow.yaml: {spec: {matchingPrecedence: 500}}
      expect: []
