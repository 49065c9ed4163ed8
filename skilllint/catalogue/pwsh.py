"""Reads the command line of `pwsh`, whose options may be cut short and in any case, and end at the code or the file."""

from collections.abc import Sequence

from skilllint.catalogue.match import Match, Use, with_effect
from skilllint.model.facts import EffectKind
from skilllint.model.holes import DECODED, UNKNOWN_WORDS, shown

_LANGUAGE = "powershell"
# Each option, with the shortest start that PowerShell takes for it.
_OPTIONS = {
    "command": ("c", "code"),
    "file": ("f", "file"),
    "encodedcommand": ("e", "encoded"),
    "ec": ("ec", "encoded"),
    "executionpolicy": ("ex", "value"),
    "ep": ("ep", "value"),
    "outputformat": ("o", "value"),
    "inputformat": ("inp", "value"),
    "windowstyle": ("w", "value"),
    "noprofile": ("nop", "flag"),
    "nologo": ("nol", "flag"),
    "noninteractive": ("noni", "flag"),
    "sta": ("sta", "flag"),
    "mta": ("mta", "flag"),
}


def _kind(word: str) -> str:
    name = word.lstrip("-").lower()
    return next(
        (kind for full, (start, kind) in _OPTIONS.items() if name.startswith(start) and full.startswith(name)), ""
    )


def read_pwsh(match: Match, words: Sequence[str]) -> Match:
    match, at = match._replace(uses=(), language=_LANGUAGE), 1
    if [word.lower() for word in words[1:]] in (["-v"], ["-version"]):
        return match
    while at < len(words) and words[at].startswith("-") and (kind := _kind(words[at])) in ("flag", "value"):
        at += 1 + (kind == "value")
    if any(UNKNOWN_WORDS in word for word in words[:at]):
        return with_effect(match, EffectKind.OPAQUE, "is given words that aren't known, which may be code")
    if at >= len(words) or words[at] == "-":
        return match._replace(stdin=_LANGUAGE)
    if words[at].startswith("-"):
        kind, at = _kind(words[at]), at + 1
    else:  # Windows PowerShell takes a bare word for code
        kind = "file" if match.name.startswith("pwsh") else "code"
    if not kind or at >= len(words):
        return with_effect(match, EffectKind.OPAQUE, f"is given `{shown(words[at - 1])}`, which we don't follow")
    first, *rest = words[at:]
    if first == "-":
        return match._replace(stdin=_LANGUAGE)
    if kind == "file":
        return match._replace(uses=(Use("script", first.replace("\\", "/"), at, "", tuple(rest)),))
    code = DECODED if kind == "encoded" else " ".join(words[at:]).replace(UNKNOWN_WORDS, "")
    return match._replace(uses=(Use(_LANGUAGE, code, at),))
