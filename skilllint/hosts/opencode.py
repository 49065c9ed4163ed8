"""opencode: reads other hosts' skill folders too."""

from skilllint.hosts.standard import forgive_colons
from skilllint.hosts.target import Target, no_fault

TARGET = Target(
    "opencode",
    "opencode",
    name_fault=no_fault,
    name_is_folder=False,
    max_description=None,
    weigh=forgive_colons,
)
