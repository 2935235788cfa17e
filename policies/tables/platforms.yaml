# What a profile's `cloudType` implies. Any that is not listed is `other`.
eks: &managed
  kind: managed
  impactTables: [cloud, common]
  controlPlaneSizes: [1, 3, 5]
aks: *managed
gke: *managed
edge-native:
  kind: edge
  impactTables: [edge, common]
  controlPlaneSizes: [1, 3, 4, 5] # Four, while a host is swapped.
other:
  kind: iaas
  impactTables: [cloud, common]
  controlPlaneSizes: [1, 3, 5]
