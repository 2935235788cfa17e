# The OS images whose hosts a round can update: a distribution and its releases.
Debian: ["13"]
Ubuntu: ["24.04", "26.04"]
