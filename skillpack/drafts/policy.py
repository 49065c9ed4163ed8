"""The data in rules/drafts.toml."""

from functools import cache

from skilllint.model.data import Table, read_table


@cache
def policy() -> Table:
    return read_table("drafts.toml")
