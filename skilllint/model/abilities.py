"""What a skill can do, beyond its tier. `audit`, `diff`, `lock` and `import` all show these."""

from dataclasses import dataclass, fields
from typing import NamedTuple

from skilllint.model.findings import Span

ANY_HOST = "*"
UNKNOWN_TIER = "unknown"  # in place of a tier's label


class Ability(NamedTuple):
    """One place where a skill does something. The text has no line number, so it stays the same when code moves."""

    text: str
    span: Span  # with a path inside the skill


@dataclass(frozen=True)
class Abilities:
    writes: tuple[Ability, ...] = ()
    hosts: tuple[Ability, ...] = ()
    secrets: tuple[Ability, ...] = ()
    privileges: tuple[Ability, ...] = ()
    grants: tuple[Ability, ...] = ()
    automatic: tuple[Ability, ...] = ()
    suggests: tuple[Ability, ...] = ()
    unknown: tuple[Ability, ...] = ()

    def by_field(self) -> dict[str, tuple[Ability, ...]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def places(self) -> dict[str, dict[str, list[Span]]]:
        """For each field, each of its texts once, with all the places that it has."""
        found: dict[str, dict[str, list[Span]]] = {}
        for name, abilities in self.by_field().items():
            found[name] = {}
            for ability in abilities:
                found[name].setdefault(ability.text, []).append(ability.span)
        return found

    def texts(self) -> dict[str, list[str]]:
        return {name: list(texts) for name, texts in self.places().items()}
