"""Compare, approve and update versions of a skill."""
