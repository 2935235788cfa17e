"""The merge gate: one Actions event in; a status, a comment and a job summary out."""
