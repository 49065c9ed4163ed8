"""The surveys of large libraries: which of their names only compute. benchmarks/libraries/survey.py makes them."""

from collections.abc import Iterable
from functools import cache

from skilllint.model.data import RULES, Table, read_table

READS: Table = {"effect": "read"}


@cache
def survey_names(language: str) -> frozenset[str]:
    return frozenset(file.stem for file in (RULES / "apis" / language / "surveys").glob("*.toml"))


def surveyed(language: str, surveys: Iterable[str], name: str) -> Table | None:
    """The entry that the first survey to know a name gives it. None if it withholds the name, or none knows it."""
    return next((known[name] for survey in surveys if name in (known := _survey(language, survey))), None)


@cache
def _survey(language: str, module: str) -> dict[str, Table | None]:
    table = read_table(f"apis/{language}/surveys/{module}.toml")
    known: dict[str, Table | None] = dict.fromkeys(table.get("computes", "").split(), READS)
    for ways, names in table.get("opens", {}).items():
        known |= {name: {"args": {ways: "path"}} for name in names.split()}
    return known | dict.fromkeys(table.get("withheld", "").split())
