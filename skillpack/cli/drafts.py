"""`skillpack review`, `enable`, `rename`, `discard` and `convert`."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from skilllint.catalogue.data import Catalogue
from skilllint.config.atomic import exclusive
from skilllint.config.settings import load_config
from skilllint.model.errors import Refusal, SkillError
from skilllint.report.console import ConfigOption, FormatOption, OutputFormat, print_json, use_colour, warn, write
from skilllint.report.terminal import counted, printable
from skilllint.skill.fingerprint import fingerprint
from skilllint.skill.load import load_skill
from skillpack.bundles import install
from skillpack.bundles.zips import SHORT
from skillpack.cli.options import IntoOption, shown_path
from skillpack.drafts import store

DRAFTS = Path(".skill-drafts")
SKILLS = Path("skills")

_PROMPT = "[e]nable, [v]iew script, [r]ename, ed[i]t, [s]kip, [d]iscard or [q]uit? [s] "

DraftArgument = Annotated[str, typer.Argument(metavar="NAME", help="The draft's name.")]
DraftsOption = Annotated[Path, typer.Option("--drafts", metavar="DIR", help="The folder of drafts.")]


def review(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Show this draft in full.")] = None,
    drafts: DraftsOption = DRAFTS,
    into: IntoOption = SKILLS,
    output: FormatOption = OutputFormat.TEXT,
    config: ConfigOption = None,
) -> None:
    """List the drafts, or show one in full. On a terminal, offer to enable, rename, edit or discard each."""
    from skillpack.drafts.review import draft_json, load_draft, render_draft

    catalogue = load_config(Path.cwd(), config).catalogue
    found = []
    for each, record in ({name: store.find(drafts, name)} if name else store.waiting(drafts)).items():
        try:
            found.append(load_draft(drafts, each, record, catalogue))
        except SkillError as error:
            if name:
                raise
            warn(f"warning: {error}")
    found.sort(key=lambda draft: draft.rank)
    if output is OutputFormat.JSON:
        print_json({"drafts": [draft_json(draft, drafts, whole=bool(name)) for draft in found]})
        return
    if not found:
        write(printable(f"No drafts in {shown_path(drafts)}. `skilllint draft-from-log LOG` makes them.") + "\n")
    elif sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        for number, draft in enumerate(found, 1):
            if not _decide(draft.name, f"{number} of {len(found)}", drafts, into, catalogue):
                break
    else:
        write("\n".join(render_draft(draft, colour=use_colour(), whole=bool(name)) for draft in found))
        where = "" if drafts == DRAFTS else f" --drafts {shlex.quote(shown_path(drafts))}"
        enable = f"enable it: skillpack enable {name} --fingerprint {found[0].fingerprint[:SHORT]}"
        write("\n" + printable(f"To {enable if name else 'read one in full: skillpack review NAME'}{where}") + "\n")


def _decide(name: str, position: str, drafts: Path, into: Path, catalogue: Catalogue) -> bool:
    """Ask about the version that is shown, which is loaded afresh each time. False once the user wants to stop."""
    from skillpack.drafts.card import render_card
    from skillpack.drafts.review import file_lines, load_draft

    while True:
        try:
            draft = load_draft(drafts, name, store.find(drafts, name), catalogue)
        except SkillError as error:
            warn(f"warning: {error}")
            return True
        write(f"\n{render_card(draft, position, shutil.get_terminal_size(), colour=use_colour())}\n")
        answer = _ask(_PROMPT)
        while answer in ("v", "view"):
            write("\n".join((*file_lines(draft, use_colour()), "", "")))
            answer = _ask(f"{printable(name)}: {_PROMPT}")
        try:
            match answer:
                case None | "q" | "quit":
                    return False
                case "" | "s" | "skip":
                    return True
                case "e" | "enable":
                    enable(name, draft.fingerprint, drafts, into)
                    return True
                case "d" | "discard":
                    discard(name, drafts)
                    return True
                case "r" | "rename" if new := _ask("New name: "):
                    rename(name, new, drafts)
                    name = new
                case "i" | "edit":
                    _edit(drafts / name)
        except SkillError as error:  # a name that is taken needn't end the review
            warn(f"error: {error}")


def _ask(prompt: str) -> str | None:
    """None at the end of the input."""
    write(prompt)
    line = sys.stdin.readline()
    return line.strip().lower() if line else None


def _edit(folder: Path) -> None:
    from skillpack.drafts.manifest import SCRIPT

    answer = _ask("Edit the [h]eader and instructions, or the [s]cript? [h] ")
    file = folder.absolute() / (SCRIPT if answer in ("s", "script") else store.DISABLED_MANIFEST)
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        subprocess.run([*shlex.split(editor), file], check=False)
    except (OSError, ValueError) as error:
        raise SkillError(f"can't start the editor `{editor}` ({error}). Set EDITOR") from None


def enable(
    name: DraftArgument,
    reviewed: Annotated[
        str, typer.Option("--fingerprint", metavar="HASH", help="As `skillpack review` showed it: 12 to 64 hex digits.")
    ],
    drafts: DraftsOption = DRAFTS,
    into: IntoOption = SKILLS,
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """Install exactly the version of a draft that you reviewed."""
    with exclusive(drafts):
        folder, found = store.enable(drafts, name, reviewed, into)
    if output is OutputFormat.JSON:
        print_json({"enabled": {"name": name, "path": shown_path(folder), "fingerprint": found}})
    else:
        write(printable(f"Enabled {name} in {shown_path(folder)} ({found[:SHORT]}).") + "\n")


def rename(
    old: Annotated[str, typer.Argument(metavar="OLD", help="The draft's name.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Small letters, digits and hyphens.")],
    drafts: DraftsOption = DRAFTS,
    output: FormatOption = OutputFormat.TEXT,
) -> None:
    """Give a draft another name. Later runs of `skilllint draft-from-log` keep it."""
    with exclusive(drafts):
        store.rename(drafts, old, new)
    if output is OutputFormat.JSON:
        print_json({"renamed": {"old": old, "name": new, "path": shown_path(drafts / new)}})
    else:
        write(printable(f"Renamed {old} to {new}. Its fingerprint has changed with it.") + "\n")


def discard(name: DraftArgument, drafts: DraftsOption = DRAFTS, output: FormatOption = OutputFormat.TEXT) -> None:
    """Remove a draft. It is not drafted again."""
    with exclusive(drafts):
        store.discard(drafts, name)
    if output is OutputFormat.JSON:
        print_json({"discarded": {"name": name}})
    else:
        write(printable(f"Discarded {name}. It won't be drafted again.") + "\n")


def convert(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An Aetheris YAML file.")],
    into: Annotated[Path, typer.Option("--into", "--out", metavar="DIR", help="Where the skills go.")] = SKILLS,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be made, and write nothing.")] = False,
    output: FormatOption = OutputFormat.TEXT,
    config: ConfigOption = None,
) -> None:
    """Turn an Aetheris file into skills that use no shell."""
    from skillpack.drafts.convert import convert_file

    converted, skipped = convert_file(load_skill(file), into, load_config(Path.cwd(), config).catalogue)
    for made in () if dry_run else converted:
        install.install(made.skill.files.values(), into, made.skill.name)
    if output is OutputFormat.JSON:
        skills = [
            {
                "name": made.skill.name,
                "path": shown_path(into / made.skill.name),
                "tier": made.tier.label,
                "fingerprint": fingerprint(made.skill.files.values()),
                "warnings": made.warnings,
            }
            for made in converted
        ]
        print_json({"skills": skills, "skipped": [entry._asdict() for entry in skipped]})
    else:
        lines = []
        for made in converted:
            lines.append(f"{shown_path(into / made.skill.name)}  {made.tier.label}")
            lines += [f"  warning: {warning}" for warning in made.warnings]
        lines += [f"{shown_path(file)}:{entry.line}: can't convert `{entry.name}`: {entry.reason}" for entry in skipped]
        total = len(converted) + len(skipped)
        lines.append(f"{'Would make' if dry_run else 'Made'} {counted(len(converted), 'skill')} out of {total}.")
        write("".join(f"{printable(line)}\n" for line in lines))
    if not converted:
        raise Refusal(f"{shown_path(file)}: no entry could be converted")
