"""What `allowed-tools` lets run with no prompt. One grant gives at most one finding."""

from collections.abc import Iterator

from skilllint.checks.subject import Check, Subject
from skilllint.model.findings import Finding, Severity, Step
from skilllint.model.grants import EDITING_TOOLS, GrantFacts, Reach
from skilllint.model.tiers import Tier

_RUNNERS = {
    "shell": "bash",
    "python": "python3",
    "javascript": "node",
    "typescript": "node",
    "csharp": "dotnet run",
    "powershell": "pwsh",
}
_MOST_TO_LIST = 6


def unasked(subject: Subject) -> Iterator[Finding]:
    if not subject.target.honours_grants:
        return
    is_read = subject.target.tier(subject.skill) is Tier.READ
    severity = Severity.ERROR if is_read else Severity.WARNING
    for found in subject.facts.grants:
        rule, span, why = f"`{found.grant.text}`", found.grant.span, found.why
        if found.reach is Reach.ANYTHING:
            message = f"{rule} lets any command run without asking{why and f': {why}'}"
            yield Finding("broad-grant", severity, span, message, _narrowest(subject))
        elif found.reach >= Reach.CHANGE:
            message = f"{rule} approves {'a script' if found.scripts else 'a command'} that makes changes: {why}"
            trace = (Step(found.cause.path, found.cause.line, "changed here"),) if found.cause else ()
            yield Finding("unasked-write", severity, span, message, _how_to_narrow(subject, found), trace)
        elif is_read and found.reach is Reach.UNKNOWN and not found.scripts:  # a script has a finding of its own
            message = f"{rule} approves what can't be judged, so the read tier can't be confirmed: {why}"
            advice = "if it only reads, describe it in skilllint.toml; if not, remove the grant"
            yield Finding("unverified-read-tier", Severity.WARNING, span, message, advice)
        elif is_read and found.reach is Reach.RARE_CHANGE:
            message = f"{rule} reads in ordinary use, but also approves a change: {why}"
            yield Finding("unasked-write", Severity.NOTE, span, message, "spell out the options that the skill needs")
        elif is_read and found.grant.tool in EDITING_TOOLS:
            message = f"{rule} lets the model change files without asking"
            yield Finding("unasked-write", Severity.NOTE, span, message, "remove the grant, unless that is meant")


def _how_to_narrow(subject: Subject, found: GrantFacts) -> str:
    return _narrowest(subject) if found.scripts else "remove the grant, or narrow it to subcommands that only read"


def _narrowest(subject: Subject) -> str:
    """Advice with the least that lets each script that is proved to read run unasked."""
    scripts = {script.path: script for script in subject.facts.scripts if not script.snippet}
    runners = {
        path: _RUNNERS[script.language]
        for path, script in scripts.items()
        if script.tier is Tier.READ and script.language in _RUNNERS
    }
    if not runners:
        return "remove the grant, or name the commands that only read, as in `Bash(git log:*)`"
    files = subject.skill.files
    rules = []
    for path, runner in runners.items():
        folder = path[: path.rfind("/") + 1]
        is_all_read = all(other in runners for other in files if other.startswith(folder) and files[other].language)
        covered = f"{folder}*" if len(runners) > _MOST_TO_LIST and folder and is_all_read else f"{path}:*"
        rules.append(f"Bash({runner} ${{{subject.skill.root_variable}}}/{covered})")
    return f"grant only the scripts that read: `{' '.join(dict.fromkeys(rules))}`"


CHECKS: tuple[Check, ...] = (unasked,)
