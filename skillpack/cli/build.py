"""`skillpack build` and `skillpack fingerprint`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from skilllint.model.errors import SkillError
from skilllint.report.console import (
    ConfigOption,
    FormatOption,
    OutputFormat,
    listed,
    print_json,
    use_colour,
    warn,
    write,
)
from skilllint.report.json import finding_json
from skilllint.report.terminal import counted, printable
from skilllint.run.selection import Overrides, select_skills
from skilllint.skill.fingerprint import folder_fingerprint
from skilllint.skill.load import load_skill
from skillpack.bundles.batch import BuildRequest, Failure, build_all
from skillpack.bundles.bundle import Bundle, Rejected
from skillpack.bundles.fingerprints import fingerprints
from skillpack.cli.options import PathsArgument, TargetsOption, findings_text, shown_path

_MOST_LEFT_OUT = 20


def build(
    paths: PathsArgument = None,
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", file_okay=False, help="Where to write the bundles.")
    ] = Path("dist"),
    targets: TargetsOption = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Do everything but write.")] = False,
    no_check: Annotated[
        bool, typer.Option("--no-check", help="Skip findings about scripts. Header rules and limits still apply.")
    ] = False,
    single_file: Annotated[bool, typer.Option("--single-file", help="For Zeno: a lone SKILL.md, not a zip.")] = False,
    capabilities: Annotated[
        list[str] | None,
        typer.Option("--capabilities", metavar="LIST", help="For Zeno: those that are switched on, such as Read,Bash."),
    ] = None,
    pre_commit: Annotated[
        bool, typer.Option("--pre-commit", help="The paths are a commit's files, which may touch no skill.")
    ] = False,
    config: ConfigOption = None,
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """Check skills, and pack each as NAME-HASH.zip.

    A skill with an error is refused, and the others are still built. With several targets, each gets a folder of
    its own.
    """
    hosts = listed(targets) or (["zeno"] if single_file else [])
    if single_file and hosts != ["zeno"]:
        raise SkillError("only Zeno takes a lone SKILL.md, so --single-file goes with --target zeno")
    overrides = Overrides(config, targets=hosts, capabilities=None if capabilities is None else listed(capabilities))
    skills = select_skills(paths or [], overrides, pre_commit=pre_commit)
    # A search that takes in the output folder would otherwise find the lone files of an earlier build.
    skills = [found for found in skills if not _is_output(found[0], out, paths or [Path()])]
    bundles, failures = [], []
    for result in build_all(
        skills, BuildRequest(out, not no_check, single_file, dry_run, as_hook=dry_run and pre_commit)
    ):
        if isinstance(result, Bundle):
            bundles.append(result)
            if output is OutputFormat.TEXT:
                write(_bundle_text(result, dry_run))
        else:
            failures.append(result)
            if output is OutputFormat.TEXT and isinstance(result.error, Rejected):
                write(findings_text(result.error.errors, use_colour()))
            warn(f"error: refused {result.name}{f' for {result.target}' if result.target else ''}: {result.error}")
    if output is OutputFormat.JSON:
        refused = [_failure_json(failure) for failure in failures]
        print_json({"bundles": [_bundle_json(bundle) for bundle in bundles], "refused": refused, "dry_run": dry_run})
    raise typer.Exit(max((failure.error.exit_code for failure in failures), default=0))


def _is_output(skill: Path, out: Path, named: list[Path]) -> bool:
    out = out.resolve()
    return skill.resolve().is_relative_to(out) and not any(path.resolve().is_relative_to(out) for path in named)


def _bundle_text(bundle: Bundle, dry_run: bool) -> str:
    about = f"{bundle.target}, {counted(bundle.files, 'file')}, {counted(bundle.bytes, 'byte')}"
    lines = [f"{'Would build' if dry_run else 'Built'} {shown_path(bundle.path)} ({about})"]
    lines += [f"  left out {path}, which {reason}" for path, reason in bundle.left_out[:_MOST_LEFT_OUT]]
    if more := bundle.left_out[_MOST_LEFT_OUT:]:
        lines.append(f"  left out {len(more):,} more, which --format json lists")
    if bundle.warnings:
        lines.append(f"  {counted(len(bundle.warnings), 'warning')}, which `skilllint check` shows")
    return "".join(f"{printable(line)}\n" for line in lines)


def _bundle_json(bundle: Bundle) -> dict[str, Any]:
    return {
        **vars(bundle),
        "path": shown_path(bundle.path),
        "left_out": [file._asdict() for file in bundle.left_out],
        "warnings": [finding_json(finding) for finding in bundle.warnings],
    }


def _failure_json(failure: Failure) -> dict[str, Any]:
    errors = failure.error.errors if isinstance(failure.error, Rejected) else ()
    return {
        "name": failure.name,
        "path": shown_path(failure.path),
        "target": failure.target,
        "reason": str(failure.error),
        "findings": [finding_json(finding) for finding in errors],
    }


def fingerprint(
    paths: PathsArgument = None,
    targets: TargetsOption = None,
    whole_folder: Annotated[
        bool, typer.Option("--whole-folder", help="Hash the folder as it lies, as `lock` does, not the bundle.")
    ] = False,
    config: ConfigOption = None,
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """Print the hash that approvals are tied to.

    It covers the files that go into the bundle, so it is the one that Lucia shows after an upload.
    """
    rows, exit_code = [], 0
    for path, settings in select_skills(paths or [], Overrides(config, targets=listed(targets))):
        try:
            lies = whole_folder and path.is_dir()
            found = [(load_skill(path), "folder", folder_fingerprint(path))] if lies else fingerprints(path, settings)
            rows += [
                {"name": skill.name, "path": shown_path(path), "target": target, "fingerprint": digest}
                for skill, target, digest in found
            ]
        except SkillError as error:
            warn(f"error: {error}")
            exit_code = max(exit_code, error.exit_code)
    if output is OutputFormat.JSON:
        print_json({"skills": rows})
    else:
        write("".join(printable("{fingerprint}  {path} ({target})".format_map(row)) + "\n" for row in rows))
    raise typer.Exit(exit_code)
