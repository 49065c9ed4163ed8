"""Check that a skill's scripts keep the promises in its header."""

__version__ = "0.1.0"
