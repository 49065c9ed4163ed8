"""A skill in memory, and the ways to get one there."""
