"""How two versions of a skill differ: first in what they can do, then file by file.

"Can do nothing new" is a claim about every change, so each changed file must be accounted for. It is either code that
we followed to the end, or it is named: as instructions, or as a change that we can't judge.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from skilllint.config.settings import Config
from skilllint.model.facts import Effect, EffectKind, Facts, ScriptFacts
from skilllint.report.audit.model import headline, inner_span, place
from skilllint.report.json import finding_json
from skilllint.report.terminal import paint, printable
from skilllint.skill.model import Skill
from skillpack.versions.files import LINE_ENDS, FileChange, file_changes, status_of
from skillpack.versions.profiles import Profile, new_abilities, new_effects, new_findings, profile

NOTHING_NEW = "can do nothing new"
_LINE_STYLES = {"+": "good", "-": "error", "@": "note"}
_INSTRUCTIONS = (".md", ".markdown", ".mdx")
_LABELS = {  # for one ability of each field, the gravest first
    "secrets": "secret",
    "privileges": "privilege",
    "grants": "grant",
    "automatic": "automatic run",
    "hosts": "host",
    "writes": "write",
    "unknown": "unknown",
    "suggests": "suggestion",
}


class News(NamedTuple):
    label: str  # our own words
    text: str = ""  # which may be the skill's
    where: str = ""

    def __str__(self) -> str:
        return self.label + (self.text and f": {self.text}") + (self.where and f" ({self.where})")


@dataclass(frozen=True)
class Difference:
    name: str
    status: str
    old: Profile
    new: Profile
    files: tuple[FileChange, ...]
    manifest: str

    @property
    def listed_hosts(self) -> list[str]:
        return [host for host in self.new.listed_hosts if host not in self.old.listed_hosts]

    @property
    def instructions(self) -> list[str]:
        """The changed files that the model reads."""
        changed = (file.path for file in self.files if file.notes != (LINE_ENDS,))
        return [path for path in changed if path == self.manifest or path.lower().endswith(_INSTRUCTIONS)]

    @property
    def unjudged(self) -> dict[str, str]:
        """Why we can't say what a changed file does, by its path."""
        changed = (file for file in self.files if file.notes != (LINE_ENDS,) and file.status != "removed")
        instructions = self.instructions
        reasons = {file.path: self._doubt(file.path, is_code=file.path not in instructions) for file in changed}
        return {path: reason for path, reason in reasons.items() if reason}

    def _doubt(self, path: str, *, is_code: bool) -> str:
        scripts = [each for each in self.new.facts.scripts if path in (each.path, *(load.path for load in each.loads))]
        if not scripts:
            return "it is not analysed" if is_code else ""
        is_known = all(_is_wholly_known(script, self.old.facts) for script in scripts)
        return "" if is_known else "part of what its code does is unknown"

    def without_diffs(self) -> "Difference":
        return replace(self, files=tuple(file._replace(lines=()) for file in self.files))


def _is_wholly_known(script: ScriptFacts, old: Facts) -> bool:
    """An edit elsewhere in a script can change what an unknown call is given, or what a known one acts on."""
    before = {command.words for each in old.scripts for command in each.commands if None not in command.words}
    changed = {command.span for command in script.commands if command.words not in before}
    same = {command.span for command in script.commands} - changed

    def is_known(effect: Effect) -> bool:
        if effect.kind is EffectKind.NETWORK:
            return effect.host is not None
        target = effect.file or effect.thing
        return effect.kind is not EffectKind.OPAQUE and (effect.span in same or bool(target and "…" not in target))

    return not script.gaps and all(map(is_known, script.effects))


def compare(name: str, old: Skill | None, new: Skill | None, config: Config) -> Difference | None:
    """None if no file differs."""
    if not (files := file_changes(old, new)):
        return None
    first, second = (profile(skill, config) if skill else Profile() for skill in (old, new))
    return Difference(name, status_of(old, new), first, second, files, new.manifest if new else "")


def news(difference: Difference) -> Iterator[News]:
    """Nothing, only if the new version is proved to do nothing new."""
    old, new = difference.old, difference.new
    if difference.status == "removed":
        return
    if old.tier != new.tier:
        yield News("tier", f"{old.tier} -> {new.tier}")
    if old.needs != new.needs:
        yield News("its scripts need", f"{old.needs} -> {new.needs}")
    gained = new_abilities(old, new).places()
    for name, label in _LABELS.items():
        for text, spans in gained[name].items():
            yield News(f"new {label}", text, place(spans[0]) + (f" and {len(spans) - 1} more" if spans[1:] else ""))
    yield from (News("new finding", headline(found), place(inner_span(found))) for found in new_findings(old, new))
    yield from (News("new in the header", host) for host in difference.listed_hosts)
    if difference.status == "added":
        yield News("the whole skill is new, its instructions included")
        return
    unjudged = difference.unjudged
    for reason in dict.fromkeys(unjudged.values()):
        yield News(
            f"can't judge a change, as {reason}", ", ".join(path for path in unjudged if unjudged[path] == reason)
        )
    if difference.instructions:
        yield News("its instructions changed, so read them", ", ".join(difference.instructions))


def difference_json(difference: Difference) -> dict[str, Any]:
    old, new = difference.old, difference.new
    return {
        "name": difference.name,
        "status": difference.status,
        "tier": {"old": old.tier, "new": new.tier},
        "needs": {"old": old.needs, "new": new.needs},
        "nothing_new": not any(news(difference)),
        "new_listed_hosts": difference.listed_hosts,
        "new_abilities": new_abilities(old, new).texts(),
        "new_findings": [
            finding_json(replace(found, span=inner_span(found), trace=())) for found in new_findings(old, new)
        ],
        "new_effects": [
            {"kind": each.kind, "path": each.span.path, "line": each.span.line, "what": each.what, "host": each.host}
            for each in new_effects(old, new)
        ],
        "changed_instructions": difference.instructions,
        "unjudged": list(difference.unjudged),
        "files": [
            {"path": file.path, "status": file.status, "notes": file.notes, "diff": "\n".join(file.lines)}
            for file in difference.files
        ],
    }


def file_title(difference: Difference, file: FileChange) -> str:
    return f"{difference.name}/{file.path}: {', '.join((file.status, *file.notes))}"


def render_differences(differences: list[Difference], *, colour: bool = False) -> str:
    lines = []
    for difference in differences:
        lines.append(paint(printable(f"{difference.name} ({difference.status})"), "bold", colour))
        lines += [paint(printable(f"  {each}"), "warning", colour) for each in news(difference)] or [f"  {NOTHING_NEW}"]
    spaced = True
    for difference in differences:
        for file in difference.files:
            lines += [""] * (spaced or bool(file.lines))
            lines += [paint(printable(file_title(difference, file)), "bold", colour), *map(printable, file.lines[:2])]
            for line in map(printable, file.lines[2:]):
                lines.append(paint(line, _LINE_STYLES[line[0]], colour) if line[0] in _LINE_STYLES else line)
            spaced = bool(file.lines)
    return "".join(f"{line}\n" for line in lines)
