"""Why a person's no should stand, though a skill could run the command."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from skilllint.analysis.catalogue.data import Catalogue
from skilllint.analysis.catalogue.sql import judge_sql
from skilllint.analysis.facts import EffectKind
from skillpack.drafts.plan import Plan, Program, Stage, Word, all_programs, programs
from skillpack.drafts.policy import policy


def leak(plan: Plan, catalogue: Catalogue) -> str:
    """How the plan would give away credentials or local files, or nothing."""
    folder = ""
    # With `xargs` or `find -exec`, any name that a command finds may be opened by another.
    indirect = any(p.match.feeds or (p.uses("command") and p.uses("path")) for p in all_programs(plan, catalogue))
    for stage in plan:
        if stage.is_cd:
            folder = _resolved(folder, stage.texts[1])
            continue
        chain = list(programs(stage.texts, catalogue))
        for program in chain:
            if program.match.credentials:
                return f"reads credentials, with `{program.match.name}`"
            if program.uses("upload") or (program.reaches_network and (stage.stdin or stage.joiner == "|")):
                return f"sends local files or data out, with `{program.match.name}`"
        if indirect or not chain[-1].is_among(policy()["credentials"]["names_only"]):
            whole_folders = indirect or chain[-1].is_among(policy()["credentials"]["read_folders"])
            for word in stage.words if indirect else _files(stage, chain[-1]):
                if _holds_credentials(_resolved(folder, word.text), word.glob, whole_folders):
                    return f"may read credentials, in `{word.text}`"
        if reason := leak(stage.remote, catalogue):
            return reason
    return ""


def irreversible(plan: Plan, catalogue: Catalogue) -> str:
    """The command that deletes for good, or nothing."""
    for program in all_programs(plan, catalogue):
        drops = any(judge_sql(use.value)[0] is EffectKind.DESTROY for use in program.uses("sql"))
        if program.match.irreversible or program.uses("deleted") or drops:
            return program.match.name
    return ""


def runs_download(plan: Plan, catalogue: Catalogue) -> bool:
    """Whether a file is run after an address is fetched, or a runner such as `npx` fetches its own command."""
    fetched = False
    for program in all_programs(plan, catalogue):
        if fetched and (program.uses("script") or ("/" in program.words[0] and not program.known)):
            return True
        if program.match.network and program.uses("command") and not program.match.elsewhere:
            return True
        fetched |= bool(program.uses("url"))
    return False


def _files(stage: Stage, program: Program) -> Iterator[Word]:
    """Each word that may name a file whose content the stage shows or copies."""
    if stage.stdin:
        yield stage.stdin
    read = {use.value for use in program.uses("path", "moved")}
    unseen = policy()["credentials"]["used_unseen"]
    for before, word in zip(stage.texts, stage.words[1:], strict=False):
        option, _, value = word.text.rpartition("=")
        if any(fnmatchcase(f"{program.match.name} {option or before}", pattern) for pattern in unseen):
            continue
        looks_like_path = re.search(r"^[.~]|/", value) and not re.search(r" |https?://", word.text)
        if value in read or looks_like_path or (not program.known and "." in value):
            yield from (word._replace(text=part) for part in value.removeprefix("@").split(":"))


def _resolved(folder: str, path: str) -> str:
    return posixpath.normpath(path if path.startswith("~") else posixpath.join(folder, path))


def _holds_credentials(path: str, glob: bool, whole_folders: bool) -> bool:
    known = policy()["credentials"]
    segments = path.split("/")
    if whole_folders and any(_overlap(segments, h, glob) for h in known["holders"]):
        return True
    if any(fnmatchcase(segments[-1], pattern) for pattern in known["public"]):
        return False
    runs = (
        (segments[at : at + pattern.count("/") + 1], pattern, at + pattern.count("/") + 1 == len(segments))
        for pattern in known["paths"]
        for at in range(len(segments))
    )
    return any(_overlap(run, pattern, glob and at_end) for run, pattern, at_end in runs)


def _overlap(segments: list[str], pattern: str, glob: bool) -> bool:
    """Whether the path, which may have wildcards of its own, can be one that the pattern describes."""
    parts = pattern.split("/")
    return len(parts) == len(segments) and all(
        fnmatchcase(segment, part) or (glob and fnmatchcase(part.strip("*"), segment))
        for segment, part in zip(segments, parts, strict=True)
    )
