"""Holds the catalogue's Python entries against the signatures in wheels, without running any of them.

    python benchmarks/libraries/compare.py WHEEL_OR_MODULE...

It prints each argument that an entry knows by position but not by its keyword, each name that an entry lists and the
package lacks, and each call that acts in a module which is listed as only computing.
"""

import sys
from collections.abc import Iterator

from survey import Definition, by_name, surveyed

from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.roles import ACTING_API_ROLES, NETWORK_ROLES
from skilllint.model.data import Table

JUDGED_ROLES = ACTING_API_ROLES | NETWORK_ROLES | {"method", "sql", "path"}


def differences(table: Table, defined: dict[str, list[Definition]]) -> Iterator[str]:
    for paths, entry in table.get("members", {}).items():
        for name in (path.rpartition(".")[2] for path in paths.split()):
            if name in defined and isinstance(entry, dict):
                yield from (f"{name}: {gap}" for gap in missing_keywords(entry, defined[name]))
    if absent := [name for name in table.get("reads", "").split() if name not in defined]:
        yield f"not defined here: {' '.join(absent)}"
    if table.get("default") == "read":
        yield from (f"{name} reaches {each.acts}" for name, found in defined.items() for each in found if each.acts)


def missing_keywords(entry: Table, definitions: list[Definition]) -> Iterator[str]:
    for ways, role in entry.get("args", {}).items():
        position = next((int(way) for way in ways.split() if way.isdigit()), None)
        if role in JUDGED_ROLES and position is not None:
            names = {each.parameters[position] for each in definitions if position < each.positional}
            if names and names.isdisjoint(ways.split()):
                yield f"`{ways}` is called {', '.join(sorted(names))}"


def main() -> None:
    catalogue = Catalogue()
    for module, checked, package in (each for source in sys.argv[1:] for each in surveyed(source)):
        for line in dict.fromkeys(differences(catalogue.module("python", module) or {}, by_name(package))):
            print(f"{module} ({checked}): {line}")


if __name__ == "__main__":
    main()
