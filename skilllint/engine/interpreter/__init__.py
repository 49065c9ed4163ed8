"""Follows a program's control, calls and loops over the domain's values."""
