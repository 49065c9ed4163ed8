"""Generated programs, run by the real interpreters and held against the analysis."""
