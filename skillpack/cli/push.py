"""`skillpack push`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlsplit

import typer

from skilllint.model.errors import Refusal, SkillError
from skilllint.report.console import ConfigOption, FormatOption, OutputFormat, print_json, use_colour, warn, write
from skilllint.report.json import finding_json
from skilllint.report.terminal import printable
from skilllint.run.selection import Overrides, select_skills
from skilllint.skill.load import load_skill
from skillpack.bundles.bundle import Rejected
from skillpack.bundles.zips import SHORT
from skillpack.cli.options import PathsArgument, findings_text, shown_path
from skillpack.versions.diff import difference_json, render_differences

if TYPE_CHECKING:
    from skillpack.versions.pushing import Pushed

_OPENINGS = {
    "uploaded": "Uploaded {} to {}",
    "unchanged": "{} is already on {}",
    "would-upload": "Would upload {} to {}",
}


def push(
    url: Annotated[str, typer.Option("--url", metavar="URL", help="The Lucia server. The key is in LUCIA_API_KEY.")],
    paths: PathsArgument = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Do everything but upload.")] = False,
    config: ConfigOption = None,
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """Upload skills to Lucia, and confirm their fingerprints.

    A new skill arrives disabled. The same version again changes nothing, and another version under a name that is
    taken is refused, with the diff.
    """
    from skillpack.sources.lucia_api import connect  # only this command needs an HTTP client for it
    from skillpack.versions.pushing import OtherVersion, push_skill

    server = connect(url)
    if url.startswith("http:") and urlsplit(url).hostname not in ("localhost", "127.0.0.1", "::1"):
        warn(f"warning: {server.url} is not HTTPS, so the key travels unencrypted")
    rows: list[dict[str, Any]] = []
    exit_code = 0
    for path, settings in select_skills(paths or [], Overrides(config, targets=["lucia"])):
        row: dict[str, Any] = {"name": path.name, "path": shown_path(path), "status": "refused"}
        rows.append(row)
        text, failure = "", None
        try:
            skill = load_skill(path)
            row["name"] = skill.name
            pushed = push_skill(skill, settings, server, dry_run=dry_run)
            row |= {**pushed.remote._asdict(), "name": skill.name, "status": pushed.status}
            text = _pushed_text(skill.name, pushed, server.url)
        except SkillError as error:
            failure, row["reason"] = error, server.without_key(str(error))
            if isinstance(error, Rejected):
                text, row["findings"] = findings_text(error.errors, use_colour()), [*map(finding_json, error.errors)]
            elif isinstance(error, OtherVersion) and error.difference:
                text = render_differences([error.difference], colour=use_colour())
                row["diff"] = difference_json(error.difference)
        if output is OutputFormat.TEXT:
            write(server.without_key(text))
        if failure:
            verb = "refused" if isinstance(failure, Refusal) else "could not push"
            warn(f"error: {verb} {row['name']}: {row['reason']}")
            exit_code = max(exit_code, failure.exit_code)
    if output is OutputFormat.JSON:
        print_json(_masked({"url": server.url, "skills": rows}, server.without_key))
    raise typer.Exit(exit_code)


def _masked(value: Any, mask: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _masked(each, mask) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(each, mask) for each in value]
    return mask(value) if isinstance(value, str) else value


def _pushed_text(name: str, pushed: "Pushed", url: str) -> str:
    remote = pushed.remote
    lines = [f"{_OPENINGS[pushed.status].format(name, url)} (fingerprint {remote.fingerprint[:SHORT]})"]
    if remote.problem:
        lines.append(f"  Lucia can't load it: {remote.problem}")
    elif not remote.enabled and pushed.status != "would-upload":
        lines.append(f"  It is disabled. Enable it among the assistant's skills at {url}")
    return "".join(f"{printable(line)}\n" for line in lines)
