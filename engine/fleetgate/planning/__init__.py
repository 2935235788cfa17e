"""Two fleets to changes, steps and windows."""
