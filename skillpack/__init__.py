"""Build, move, approve and draft skills."""
