"""fleetgate's own kinds."""
