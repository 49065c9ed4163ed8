"""`skillpack run`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from skilllint.hosts import target_named
from skilllint.hosts.launch import Invocation
from skilllint.model.errors import Refusal, SkillError
from skilllint.report.console import ConfigOption, FormatOption, OutputFormat, print_json
from skilllint.report.effects import render_effects
from skilllint.run.lint import lint_skill, targets_for
from skilllint.skill.load import load_skill
from skillpack.cli.options import NameArgument, SkillsOption, YesOption, confirm, findings_text, own_config
from skillpack.running.approval import reason_to_ask
from skillpack.running.arguments import read_arguments
from skillpack.running.launch import launch_for, script_path
from skillpack.running.process import execute, require_sandbox
from skillpack.sources.library import find_skill


def run(
    name: NameArgument,
    script: Annotated[str, typer.Argument(metavar="SCRIPT", help="Its path in the skill, or an Aetheris entry.")],
    words: Annotated[
        list[str] | None, typer.Argument(metavar="WORD", help="After `--`: for a host that passes a command line.")
    ] = None,
    arguments: Annotated[str, typer.Option("--args", metavar="JSON", help="The arguments, as an object.")] = "{}",
    host: Annotated[str | None, typer.Option("--target", metavar="HOST", help="Run it as this host would.")] = None,
    sandbox: Annotated[
        bool, typer.Option("--sandbox", help="Under bubblewrap, with a read-only file system and no network.")
    ] = False,
    seconds: Annotated[
        float | None, typer.Option("--timeout", metavar="SECONDS", min=0, help="Replace the host's time limit.")
    ] = None,
    yes: YesOption = False,
    within: SkillsOption = None,
    config: ConfigOption = None,
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """Try a script on this machine, as its host would run it.

    A read-tier script runs unasked if the check finds no error and nothing unverified. A change-tier one asks unless
    skillpack.lock holds this version. A destructive one always asks. The exit code is the script's own.
    """
    path, skill = find_skill(name, within)
    if not (path.is_dir() or skill.is_aetheris):
        raise SkillError(f"{path} is a zip; `skillpack import` installs it")
    settings = own_config(Path(skill.root), config)
    target = target_named(host) if host else targets_for(skill, settings)[0]
    call = Invocation(skill, script_path(skill, script), read_arguments(arguments), words or ())
    launch = launch_for(call, target)
    if seconds is not None:
        launch = launch._replace(seconds=seconds)
    if sandbox:
        require_sandbox()

    report = lint_skill(skill, settings, targets=[target], trusted=False)
    if not yes and (reason := reason_to_ask(call, target, report)):
        scripts = [
            facts
            for facts in report.facts.scripts
            if call.script in (facts.path, facts.snippet and facts.snippet.label)
        ]
        sys.stderr.write(findings_text(report.findings, colour=False) + render_effects(scripts, skill.root))
        confirm(f"run {call.script}", reason)
    if load_skill(path) != skill:
        raise Refusal(f"{path} changed after it was checked; nothing was run")

    outcome = execute(launch, Path(skill.root).resolve(), sandbox=sandbox, capture=output is OutputFormat.JSON)
    if output is OutputFormat.JSON:
        about = {"name": skill.name, "script": call.script, "target": target.name, "time_limit": launch.seconds}
        print_json({**about, "timed_out": outcome.exit_code is None, **outcome._asdict()})
    if outcome.exit_code is None:
        raise Refusal(f"{call.script} timed out: it was stopped at its time limit of {launch.seconds:g} s")
    raise typer.Exit(outcome.exit_code)
