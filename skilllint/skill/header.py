"""A manifest's header once it is read. Nothing here imports YAML; `front_matter` does the reading."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from skilllint.model.findings import Finding, Span
from skilllint.model.records import NamedTuple

QUOTE_HELP = "quote the value"  # on a finding whose span is exactly the text to quote
Keys = tuple[str | int, ...]


class Header(NamedTuple):
    """The YAML at the top of SKILL.md. Spans are keyed by the path of keys, such as ("metadata", "lucia.tier")."""

    fields: Mapping[str, Any] = MappingProxyType({})
    key_spans: Mapping[Keys, Span] = MappingProxyType({})
    value_spans: Mapping[Keys, Span] = MappingProxyType({})
    body_line: int = 1  # 1 if there is no header
    problems: tuple[Finding, ...] = ()

    def setting(self, key: str) -> str | None:
        """The text of a `metadata` key."""
        metadata = self.fields.get("metadata")
        value = metadata.get(key) if isinstance(metadata, dict) else None
        return value if isinstance(value, str) else None
