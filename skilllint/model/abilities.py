"""What a skill can do, beyond its tier. `audit`, `diff`, `lock` and `import` all show these."""

from skilllint.model.findings import Span
from skilllint.model.records import NamedTuple, dataclass, field_names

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
        return {name: getattr(self, name) for name in field_names(self)}

    def places(self) -> dict[str, dict[str, list[Span]]]:
        """For each field, each of its texts once, with a place for each line that has it."""
        found: dict[str, dict[str, list[Span]]] = {}
        for name, abilities in self.by_field().items():
            lines: dict[str, dict[tuple[str, int], Span]] = {}
            for text, span in abilities:
                lines.setdefault(text, {}).setdefault((span.path, span.line), span)
            found[name] = {text: list(spans.values()) for text, spans in lines.items()}
        return found

    def texts(self) -> dict[str, list[str]]:
        return {name: list(texts) for name, texts in self.places().items()}
