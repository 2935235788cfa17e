apiVersion: fleetgate/v1
kind: PolicyTest
metadata: {name: input-limit}
spec:
  extends: cloud
  cases:
    - name: aliases that unfold into ten million nodes
      state:
        aliases.yaml: |
          apiVersion: fleetgate/v1
          a: &a [x, x, x, x, x, x, x, x, x, x]
          b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
          c: &c [*b, *b, *b, *b, *b, *b, *b, *b, *b, *b]
          d: &d [*c, *c, *c, *c, *c, *c, *c, *c, *c, *c]
          e: &e [*d, *d, *d, *d, *d, *d, *d, *d, *d, *d]
          f: &f [*e, *e, *e, *e, *e, *e, *e, *e, *e, *e]
          g: [*f, *f, *f, *f, *f, *f, *f, *f, *f, *f]
      expect: [{document: aliases.yaml, message: nodes}]
    - name: lists nested over a hundred deep
      state:
        deep.yaml: |
          apiVersion: fleetgate/v1
          a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[
            [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[
            ]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
            ]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
      expect: [{document: deep.yaml, message: nested}]
    - name: an everyday alias
      state:
        eu-2.yaml: |
          apiVersion: fleetgate/v1
          kind: Cluster
          metadata: {name: eu-2}
          spec:
            template: standard
            controlPlane: &nodes {replicas: 3}
            workerPools: [{<<: *nodes, name: general}]
      expect: []
