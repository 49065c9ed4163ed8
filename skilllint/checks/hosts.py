"""What is particular to one host. Rules that need no Facts are in the host's own module, under hosts/."""

import re
from collections.abc import Iterator

from skilllint.checks.subject import Check, Subject, only_on, skill_md_only
from skilllint.hosts import lectic, zeno
from skilllint.model.facts import EffectKind
from skilllint.model.findings import Finding, Severity, Span
from skilllint.skill.aetheris import entries
from skilllint.skill.body import manifest_positions, named_paths
from skilllint.skill.markdown import SHELL_FENCES, fences
from skilllint.skill.model import Skill, SkillFile


def host_findings(subject: Subject) -> Iterator[Finding]:
    yield from subject.target.findings(subject.skill)


def missing_confirmation(subject: Subject) -> Iterator[Finding]:
    unasked = [entry for entry in entries(subject.skill) if not entry.requires_confirmation]
    for entry in unasked if subject.skill.is_aetheris else ():
        command = subject.skill.value_span(*entry.keys, "command")
        effects = (effect for effect in subject.facts.effects if effect.kind is EffectKind.DESTROY)
        if effect := next((effect for effect in effects if command.line <= effect.span.line <= command.end_line), None):
            message = f"{effect.what}, but Aetheris runs `{entry.name}` without asking"
            help = "set `requires_confirmation: true`"
            yield Finding("missing-confirmation", Severity.ERROR, effect.span, message, help)


@only_on(lectic.TARGET)
def lectic_scripts(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    for file in (skill.files[script.path] for script in subject.facts.scripts if not script.snippet):
        if fault := lectic.start_fault(file):
            meant_to_run = file.path.startswith("scripts/") or file.path in named_paths(skill)
            severity = Severity.ERROR if meant_to_run else Severity.WARNING
            message = f"Lectic can't start `{file.path}`: {fault[0]}"
            yield Finding("unrunnable-script", severity, Span(file.path), message, fault[1])
        flags = _instructed_flags(skill, file) | _own_flags(file)
        if "--help" in flags:
            flags.pop("-h", None)  # the same option
        for flag, span in flags.items():
            severity = Severity.NOTE if flag == "--help" else Severity.WARNING
            message = f"Lectic takes `{flag}` for itself, so `{file.path}` never gets it"
            yield Finding("swallowed-flag", severity, span, message, "rename the option")


def _own_flags(file: SkillFile) -> dict[str, Span]:
    """The swallowed flags that a script names as options of its own, and doesn't just pass to another program."""
    if not any(flag in file.text for flag in lectic.SWALLOWED_FLAGS):
        return {}
    from skilllint.languages.outline import occurrences

    found = reversed(occurrences(file.document, "own-option"))
    options = {text.strip("'\"").partition(" ")[0]: span for span, text in found}
    return {flag: options[flag] for flag in lectic.SWALLOWED_FLAGS if flag in options}


def _instructed_flags(skill: Skill, file: SkillFile) -> dict[str, Span]:
    """The swallowed flags that SKILL.md tells the model to give a script."""
    positions = manifest_positions(skill)
    call = re.compile(rf"{re.escape(file.path)}(?:[^\n`|;&]{{0,200}}?) ({'|'.join(lectic.SWALLOWED_FLAGS)})(?![\w-])")
    return {found[1]: positions.span(*found.span(1)) for found in reversed(list(call.finditer(positions.text)))}


@skill_md_only
def missing_capability(subject: Subject) -> Iterator[Finding]:
    if subject.capabilities is None:
        return
    settled = {name.lower() for name in subject.capabilities}
    for capability, why, span, severity in _needs(subject):
        if capability.lower() not in settled:
            settled.add(capability.lower())
            message = f"{why}, but the {capability} capability is switched off"
            yield Finding("missing-capability", severity, span, message, f"switch {capability} on in Zeno's profile")


def _needs(subject: Subject) -> Iterator[tuple[str, str, Span, Severity]]:
    """The capabilities that a skill needs, with the surest evidence first."""
    skill = subject.skill
    tools = re.findall(r"\w+", re.sub(r"\([^()]*\)", "", str(skill.header.fields.get("allowed-tools", ""))))
    for tool in (tool for tool in tools if tool in zeno.CAPABILITIES):
        yield tool, f"`allowed-tools` lists {tool}", skill.value_span("allowed-tools"), Severity.ERROR
    named = named_paths(skill)
    for script in (script for script in subject.facts.scripts if not script.snippet):
        yield "Bash", f"`{script.path}` has to be run", named.get(script.path, Span(script.path)), Severity.ERROR
    for path in (path for path in named if not skill.files[path].language):
        yield "Read", f"`{path}` has to be read", named[path], Severity.ERROR
    positions = manifest_positions(skill)
    for fence in fences(positions.text, positions.offset(skill.header.body_line)):
        if fence.info in SHELL_FENCES:
            yield "Bash", "these commands have to be run", positions.span(fence.start, fence.end), Severity.WARNING


CHECKS: tuple[Check, ...] = (host_findings, missing_confirmation, lectic_scripts, missing_capability)
