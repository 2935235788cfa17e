"""What clusters are seen to run: recording it from kubectl, and the rounds that follow."""
