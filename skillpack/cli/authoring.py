"""`skillpack new`, `list` and `show`."""

import shutil
import sys
from html import escape
from pathlib import Path
from typing import Annotated

import typer

from skilllint.model.errors import SkillError
from skilllint.model.suggestions import unknown
from skilllint.report.console import ConfigOption, FormatOption, OutputFormat, print_json, warn, write
from skilllint.report.terminal import printable, printable_lines
from skilllint.run.selection import Overrides, select_skills
from skilllint.skill.ignores import Ignores
from skilllint.skill.load import load_skill
from skilllint.skill.model import MANIFEST, Skill
from skillpack.bundles.install import install
from skillpack.cli.options import IntoOption, NameArgument, PathsArgument, SkillsOption, own_config, shown_path
from skillpack.sources.library import Card, builtin_skills, cards, find_skill, local_skills
from skillpack.sources.starters import StarterLanguage, renamed_copy, starter


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Lower-case letters, digits and hyphens.")],
    language: Annotated[
        StarterLanguage | None, typer.Option("--language", "--lang", help="Of the starter's script. By default, shell.")
    ] = None,
    original: Annotated[
        str | None, typer.Option("--from", metavar="SKILL", help="Copy this skill: a name, a path or a built-in.")
    ] = None,
    into: IntoOption = Path("skills"),
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """Start a skill from a working starter, or copy one."""
    if original and language:
        raise SkillError("a copy keeps its language, so give --from or --language, not both")
    files = list(
        renamed_copy(name, find_skill(original)[1]) if original else starter(name, language or StarterLanguage.SHELL)
    )
    folder = shown_path(install(files, into, name))
    if output is OutputFormat.JSON:
        print_json({"name": name, "path": folder, "files": [file.path for file in files]})
    else:
        lines = [f"Created {folder}", *(f"  {file.path}" for file in files), f"Edit it, then: skilllint check {folder}"]
        write("".join(f"{printable(line)}\n" for line in lines))


def list_skills(
    paths: PathsArgument = None,
    builtin: Annotated[bool, typer.Option("--builtin", help="List only the built-in skills.")] = False,
    prompt: Annotated[bool, typer.Option("--prompt", help="Print a discovery list for a model's prompt.")] = False,
    config: ConfigOption = None,
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """List skills, with the tiers that they declare and need.

    With no PATH it lists those under this folder, then the built-in ones.
    """
    if prompt and output is OutputFormat.JSON:
        raise SkillError("give --prompt or --format json, not both")
    if builtin and paths:
        raise SkillError("give --builtin or a PATH, not both")
    if paths:
        places = [path for path, _ in select_skills(paths, Overrides(config))]
    else:
        places = [*([] if builtin else local_skills(config)), *builtin_skills()]
    found: list[Card] = []
    ignores, exit_code = Ignores(), 0
    for path in {place.resolve(): place for place in places}.values():
        try:
            skill = load_skill(path, ignores)
            needs = "" if prompt else _needs(skill, config)
            found += (card._replace(path=shown_path(Path(card.path)), needs=needs) for card in cards(skill))
        except SkillError as error:
            warn(f"error: {error}")
            exit_code = error.exit_code
    if output is OutputFormat.JSON:
        print_json({"skills": [card._asdict() for card in found]})
    else:
        write("".join(f"{printable(line)}\n" for line in (_prompt(found) if prompt else _table(found))))
    raise typer.Exit(exit_code)


def _needs(skill: Skill, config: Path | None) -> str:
    from skilllint.run.abilities import abilities_of, needed_tier
    from skilllint.run.analysis import analyse

    catalogue = own_config(Path(skill.root), config).catalogue
    facts = analyse(skill, catalogue)
    return needed_tier(facts, abilities_of(skill, facts, catalogue))


def _table(found: list[Card]) -> list[str]:
    rows = [("NAME", "TIER", "NEEDS", "WHERE", "DESCRIPTION")]
    rows += [
        (c.name, c.tier, c.needs, "built in" if c.builtin else c.path, " ".join(c.description.split())) for c in found
    ]
    widths = [max(len(row[column]) for row in rows) for column in range(4)]
    room = max(shutil.get_terminal_size().columns - sum(widths) - 8, 30) if sys.stdout.isatty() else sys.maxsize
    return [
        "  ".join((*map(str.ljust, row, widths), row[4] if len(row[4]) <= room else f"{row[4][: room - 1]}…")).rstrip()
        for row in rows
    ]


def _prompt(found: list[Card]) -> list[str]:
    """In the form that the Agent Skills standard suggests."""
    lines = ["<available_skills>"]
    for card in found:
        location = Path(card.path, MANIFEST) if Path(card.path).is_dir() else Path(card.path)
        fields = {"name": card.name, "description": card.description, "location": str(location.absolute())}
        tags = (f"    <{tag}>{escape(' '.join(text.split()), quote=False)}</{tag}>" for tag, text in fields.items())
        lines += ["  <skill>", *tags, "  </skill>"]
    return [*lines, "</available_skills>"]


def show(
    name: NameArgument,
    file: Annotated[str | None, typer.Argument(metavar="FILE", help="By default, SKILL.md.")] = None,
    within: SkillsOption = None,
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """Print a skill's SKILL.md, or another of its files."""
    _, skill = find_skill(name, within)
    path = Path(file or skill.manifest).as_posix()
    if reason := next((unread.reason for unread in skill.unread if unread.path == path), None):
        raise SkillError(f"{path} {reason}")
    if path not in skill.files:
        raise SkillError(unknown("file", path, skill.files))
    if b"\0" in skill.files[path].data:
        raise SkillError(f"{path} is not text")
    if output is OutputFormat.JSON:
        print_json({"name": skill.name, "file": path, "text": skill.files[path].text, "files": list(skill.files)})
        return
    write(printable_lines(skill.files[path].text))
    if not file and (others := [other for other in skill.files if other != path]):
        warn(f"\nOther files: {', '.join(others)}")
