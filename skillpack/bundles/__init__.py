"""Turn a skill into what a host takes, and put one in place."""
