"""Check that a skill's scripts keep the promises in its header.

The names in `__all__` are the whole public API. Each is imported on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skilllint.model.errors import Refusal, SkillError
    from skilllint.model.facts import Effect, EffectKind, Facts, ScriptFacts
    from skilllint.model.findings import Finding, Severity
    from skilllint.model.tiers import Tier
    from skilllint.model.version import __version__ as __version__
    from skilllint.run.api import check, effects, load
    from skilllint.run.lint import Report
    from skilllint.skill.model import Skill
    from skillpack.bundles.api import build, fingerprint
    from skillpack.bundles.bundle import Bundle

__all__ = [
    "Bundle",
    "Effect",
    "EffectKind",
    "Facts",
    "Finding",
    "Refusal",
    "Report",
    "ScriptFacts",
    "Severity",
    "Skill",
    "SkillError",
    "Tier",
    "build",
    "check",
    "effects",
    "fingerprint",
    "load",
]

_HOMES = {
    "skilllint.model.facts": ("Effect", "EffectKind", "Facts", "ScriptFacts"),
    "skilllint.run.api": ("check", "effects", "load"),
    "skilllint.model.errors": ("Refusal", "SkillError"),
    "skilllint.model.findings": ("Finding", "Severity"),
    "skilllint.run.lint": ("Report",),
    "skilllint.model.tiers": ("Tier",),
    "skilllint.model.version": ("__version__",),
    "skilllint.skill.model": ("Skill",),
    "skillpack.bundles.api": ("build", "fingerprint"),
    "skillpack.bundles.bundle": ("Bundle",),
}


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
