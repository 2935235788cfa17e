resources:
  - classes/standard.yaml
  - clusters/web/cluster.yaml
  - clusters/batch/cluster.yaml
  - clusters/batch/machines.yaml
