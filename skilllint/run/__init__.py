"""A run: which skills, their analysis and checks, the cache and the workers."""
