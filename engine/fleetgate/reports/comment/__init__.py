"""The sections of the pull-request comment."""
