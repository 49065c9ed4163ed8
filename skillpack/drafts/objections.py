"""Why a person's no should stand, though a skill could run the command."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from skilllint.catalogue.credentials import secret_files
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.sql import judge_sql
from skilllint.model.facts import EffectKind
from skillpack.drafts.plan import NULL_DEVICE, PlainWord, Plan, Program, Stage, all_programs, flat, programs
from skillpack.drafts.policy import policy

_ADDRESS = re.compile(r"(git\+)?https?://")


def objection(plan: Plan, catalogue: Catalogue) -> str:
    """Why the plan may become no skill at all, or nothing."""
    if reason := leak(plan, catalogue) or foreign_code(plan, catalogue):
        return reason
    name = _culprit("access", plan, catalogue)
    return name and f"grants access or approval, with `{name}`"


def leak(plan: Plan, catalogue: Catalogue) -> str:
    """How the plan would give away credentials or local files, or nothing."""
    if name := _culprit("credentials", plan, catalogue):
        return f"reads credentials, with `{name}`"
    if name := _culprit("sends", plan, catalogue):
        return f"sends local files or data out, with `{name}`"
    folder = ""
    # With `xargs` or `find -exec`, any name that a command finds may be opened by another.
    indirect = any(p.match.feeds or (p.uses("command") and p.uses("path")) for p in all_programs(plan, catalogue))
    for stage in flat(plan):
        if stage.is_cd:
            folder = _resolved(folder, stage.texts[1])
            continue
        chain = list(programs(stage.texts, catalogue))
        for program in chain:
            if program.match.credentials or _searches_for_secrets(program):
                return f"reads credentials, with `{program.match.name}`"
            if program.uses("upload") or (program.reaches_network and _is_fed(stage)):
                return f"sends local files or data out, with `{program.match.name}`"
        if indirect or not chain[-1].is_among(policy()["credentials"]["names_only"]):
            whole_folders = indirect or chain[-1].is_among(policy()["credentials"]["read_folders"])
            for word in stage.words if indirect else _files(stage, chain[-1]):
                if _holds_credentials(_resolved(folder, word.text).lower(), word.glob, whole_folders):
                    return f"may read credentials, in `{word.text}`"
        if reason := leak(stage.remote, catalogue):
            return reason
    return ""


def _is_fed(stage: Stage) -> bool:
    """Whether the stage's input may hold something of this machine's."""
    return (stage.joiner == "|" and not stage.fed_text) or bool(stage.stdin and stage.stdin.text != NULL_DEVICE)


def irreversible(plan: Plan, catalogue: Catalogue) -> str:
    """The command that deletes for good, or nothing."""
    for program in all_programs(plan, catalogue):
        drops = any(judge_sql(use.value)[0] is EffectKind.DESTROY for use in program.uses("sql"))
        if program.match.irreversible or program.uses("deleted") or drops:
            return program.match.name
    return _culprit("irreversible", plan, catalogue)


def foreign_code(plan: Plan, catalogue: Catalogue) -> str:
    """How the plan would run code that its owner can't review, or nothing."""
    if name := _culprit("inline", plan, catalogue):
        return f"gives `{name}` an inline program"
    downloads = _culprit("download", plan, catalogue) or _runs_download(plan, catalogue)
    return "downloads something and runs it" if downloads else ""


def _runs_download(plan: Plan, catalogue: Catalogue) -> bool:
    """Whether code is run from an address or after one is fetched, or a runner such as `npx` fetches its command."""
    fetched = False
    for program in all_programs(plan, catalogue):
        runs_input = program.uses("script") or program.is_among(policy()["installers"])
        if runs_input and any(map(_ADDRESS.match, program.words)):
            return True
        if fetched and (runs_input or program.is_opaque):
            return True
        if program.match.network and program.uses("command") and not program.match.elsewhere:
            return True
        fetched |= bool(program.uses("url"))
    return False


def _culprit(fault: str, plan: Plan, catalogue: Catalogue) -> str:
    """The command that has this fault by the policy's `lines` and `unknown` tables, or nothing."""
    patterns, telling = policy()["lines"][fault], set(policy()["unknown"].get(fault, ()))
    for stage in flat(plan):
        for program in programs(stage.texts, catalogue):
            words = (posixpath.basename(program.words[0]), *program.words[1:])
            line = " ".join((*words, ">", stage.stdout.text) if stage.stdout else words).lower()
            verbs = (verb for word in words[1:3] if not word.startswith("-") for verb in re.split("[:_-]", word))
            given_away = program.is_opaque and telling.intersection(verbs)
            if given_away or any(fnmatchcase(line, pattern) for pattern in patterns):
                return program.match.name
        if name := _culprit(fault, stage.remote, catalogue):
            return name
    return ""


def _searches_for_secrets(program: Program) -> bool:
    """`grep -r password` is after the password. A phrase, as in `grep 'Failed password'`, is after a log's message."""
    terms = (use.value for use in program.uses("pattern", "sql") if use.role == "sql" or " " not in use.value)
    return any(re.search(f"{policy()['secrets']['name']}s?(?![a-z])", term, re.IGNORECASE) for term in terms)


def _files(stage: Stage, program: Program) -> Iterator[PlainWord]:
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
        for pattern in (*secret_files(), *known["paths"])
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
