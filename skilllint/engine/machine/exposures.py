"""Collects what one entry point does with secrets and privileges."""

from skilllint.model.facts import Exposure, Privilege, SecretUse
from skilllint.model.findings import Span


class Exposures:
    def __init__(self) -> None:
        self.privileges: dict[Privilege, None] = {}
        self._uses: dict[tuple[Exposure, Span, str], SecretUse] = {}
        self._excused: set[tuple[Exposure, Span, str]] = set()

    def add(self, use: SecretUse) -> None:
        self._uses.setdefault((use.exposure, use.span, use.name), use)

    def excuse(self, span: Span, name: str) -> None:
        """This call may send the key to its own service. We don't pair keys with hosts, so none is sure to be wrong."""
        self._excused.add((Exposure.LEAKED, span, name))

    @property
    def secrets(self) -> tuple[SecretUse, ...]:
        return tuple(use for key, use in self._uses.items() if key not in self._excused)
