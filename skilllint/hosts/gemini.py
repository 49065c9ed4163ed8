"""Gemini CLI: needs a name and a description, and forgives nearly everything else in a header."""

from skilllint.hosts.standard import forgive_colons
from skilllint.hosts.target import Target, no_fault

TARGET = Target(
    "gemini",
    "Gemini CLI",
    name_fault=no_fault,
    name_is_folder=False,
    max_description=None,
    weigh=forgive_colons,
)
