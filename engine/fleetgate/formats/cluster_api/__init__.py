"""Cluster API's manifests, v1alpha3 to v1beta2. Unknown fields are never errors here."""
