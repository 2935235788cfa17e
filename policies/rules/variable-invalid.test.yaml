apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: variable-invalid}
spec:
  extends: cloud
  documents:
    ClusterProfile/base@1.0.0:
      spec:
        variables:
          - {name: pods, format: number}
          - {name: audit, format: boolean}
          - {name: chart, format: version}
          - {name: dns, format: ipv4}
          - {name: network, format: ipv4cidr}
          - {name: dns6, format: ipv6}
          - {name: ca, format: base64}
          - {name: issuer, regex: "^https://"}
          - {name: tier, options: [gold, silver], default: gold}
    Cluster/eu-1:
      spec:
        confirmedFor: [base@1.0.0]
        variables:
          base:
            pods: 110
            audit: true
            chart: 1.2.3
            dns: 10.0.0.10
            network: 10.1.0.0/16
            dns6: "fd00::a"
            ca: Y2VydA==
            issuer: https://id.example.com
            tier: silver
  cases:
    - name: every value fits
      state: {}
      expect: []
    - name: a value breaks each format
      state:
        Cluster/eu-1:
          spec:
            variables:
              base: {pods: many, audit: maybe, chart: latest, dns: 10.0.0.256, network: 10.1.0.0, dns6: 10.0.0.1, ca: "c!"}
      expect:
        - {field: spec.variables.base.pods, severity: error}
        - {field: spec.variables.base.audit}
        - {field: spec.variables.base.chart}
        - {field: spec.variables.base.dns}
        - {field: spec.variables.base.network}
        - {field: spec.variables.base.dns6}
        - {field: spec.variables.base.ca}
    - name: a value breaks its regex
      state:
        Cluster/eu-1: {spec: {variables: {base: {issuer: "http://id.example.com"}}}}
      expect: [{message: "^https://"}]
    - name: a value is no option
      state:
        Cluster/eu-1: {spec: {variables: {base: {tier: bronze}}}}
      expect: [{message: bronze}]
    - name: a default is no option
      state:
        ClusterProfile/base@1.0.0: {spec: {variables: [{name: tier, default: bronze}]}}
      expect: [{document: ClusterProfile/base@1.0.0, field: "spec.variables[tier].default"}]
