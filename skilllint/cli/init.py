"""`skilllint init`."""

import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir, suppress
from pathlib import Path
from textwrap import indent

from skilllint.config.atomic import exclusive, write_file
from skilllint.config.baseline import DEFAULT_FILE, read_baseline
from skilllint.config.settings import VERSION, config_in
from skilllint.model.errors import Refusal, SkillError
from skilllint.model.findings import Severity
from skilllint.report.console import progress, write
from skilllint.report.gathering import gathered
from skilllint.report.model import Located, Results
from skilllint.report.terminal import counted, printable
from skilllint.report.text import render_target_advice
from skilllint.run.cache import open_cache
from skilllint.run.job import Plan
from skilllint.run.runner import check_skills
from skilllint.run.selection import Overrides, select_skills
from skilllint.skill.ignores import Ignores
from skilllint.skill.misnamed import load_for_check

_CONFIG_FILE = Path("skilllint.toml")


def init() -> None:
    """Write a configuration, a baseline and the commit hooks.

    Nothing that is there is overwritten, and the next commit passes.
    """
    here = Path.cwd()
    top = next((folder for folder in (here, *here.parents) if os.path.lexists(folder / ".git")), None)
    with chdir(top or here):
        if top and top != here:
            write(printable(f"In {top}:") + "\n")
        for line in _adopt(in_repository=top is not None):
            write("".join(f"{printable(part)}\n" for part in line.splitlines()))


def _adopt(*, in_repository: bool) -> Iterator[str]:
    existing = config_in(Path())
    if existing is None and os.path.lexists(_CONFIG_FILE):
        raise SkillError(f"{_CONFIG_FILE} is not a plain file")
    yield f"Kept {os.path.relpath(existing.file)}." if existing and existing.file else _write_config()
    baseline = Path(os.path.relpath(existing.baseline)) if existing and existing.baseline else DEFAULT_FILE
    told, problems = _accept_findings(baseline)
    yield told
    unnamed = existing is not None and existing.baseline is None
    if unnamed:
        yield f'Add `baseline = "{baseline}"` at its top, so that every check and hook uses the baseline.'
    yield _add_hooks(("--baseline", str(baseline)) if unnamed else (), in_repository)
    if problems:
        raise Refusal("a commit that touches these skills will fail:\n" + indent("\n".join(problems), "  "))
    yield "Next, `skilllint declare` writes each skill's tier and hosts into its header."


def _write_config() -> str:
    from skilllint.run.adopting.layout import hosts_of

    ignores, skills = Ignores(), []
    for path, _ in select_skills([], Overrides(isolated=True), ignores=ignores):
        with suppress(SkillError):  # the check that follows says why
            skills.append((path, load_for_check(path, ignores)))
    hosts = hosts_of(skills)
    targets = f"targets = {json.dumps(sorted(hosts))}" if hosts else '# targets = ["claude-code"]'
    write_file(_CONFIG_FILE, f'version = {VERSION}\n{targets}\nbaseline = "{DEFAULT_FILE}"\n'.encode())
    signs = " and ".join(f"{host} (going by {sign})" for host, sign in sorted(hosts.items()))
    return f"Wrote {_CONFIG_FILE}" + (f", for {signs}." if hosts else ". Each skill's header chooses its target.")


def _accept_findings(file: Path) -> tuple[str, list[str]]:
    """What was done, and what would still fail a commit."""
    is_new = not os.path.lexists(file)
    baseline = read_baseline(file, may_be_new=True)
    plan = Plan(Ignores(), open_cache())
    skills = select_skills([], Overrides(), ignores=plan.ignores, plugins=True)
    with progress("Checking", len(skills), wanted=True) as advance:
        outcomes = check_skills(skills, plan, advance=advance)
    found = {path: outcome.findings for (path, _), outcome in zip(skills, outcomes, strict=True)}
    if is_new:
        with exclusive(file):
            baseline = read_baseline(file, may_be_new=True).updated(found)
            baseline.write()
    left = (item for path, items in found.items() for item in baseline.new_findings(path, items))
    problems = [failure for outcome in outcomes for failure in outcome.failures]
    problems += [f"{item.span.path}: {item.message}" for item in left if item.severity is Severity.ERROR]
    accepted = [item for items in found.values() for item in gathered(items)]
    return _accepted(file, accepted, len(skills)) if is_new else f"Kept {file}.", problems


def _accepted(file: Path, findings: list[Located], skills: int) -> str:
    results = Results(tuple(findings))
    errors = Counter(found.rule for found in findings if found.severity is Severity.ERROR)
    rules = f" ({', '.join(f'{count} {rule}' for rule, count in errors.most_common())})" if errors else ""
    counts = f"{counted(errors.total(), 'error')}{rules} and {counted(results.count(Severity.WARNING), 'warning')}"
    shown = " `skilllint check --no-ignores` shows them." if findings else ""
    return (
        f"Wrote {file}, which accepts {counts} in {counted(skills, 'skill')}.{shown}\n{render_target_advice(results)}"
    )


def _add_hooks(baseline_arguments: tuple[str, ...], in_repository: bool) -> str:
    from skilllint.run.adopting.pre_commit import CONFIG_FILE, has_our_hook, hooks_entry, with_entry

    file, entry = Path(CONFIG_FILE), hooks_entry(baseline_arguments)
    old = file.read_bytes() if file.is_file() else b""
    if has_our_hook(old):
        return f"Kept {file}, which has the hook."
    writable = in_repository and not file.is_symlink() and not file.is_dir()
    new = with_entry(old if old.strip() else b"repos:\n", entry) if writable else None
    if new is None:
        return f"To check each commit, add this to `repos` in {file}:\n{indent(entry, '  ')}"
    write_file(file, new)
    return f"{'Added the hooks to' if old else 'Wrote'} {file}. `pre-commit install` switches them on."
