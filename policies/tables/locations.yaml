# The time zone that a cluster's `location` implies.
fsn1: Europe/Berlin
nbg1: Europe/Berlin
hel1: Europe/Helsinki
ash: America/New_York
hil: America/Los_Angeles
sin: Asia/Singapore
