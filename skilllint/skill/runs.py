"""The lines of SKILL.md that may run a file as code which its name doesn't announce, as `bash notes.txt` does."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterator
from functools import cache

from skilllint.model.languages import REGISTRY
from skilllint.model.regexes import regex
from skilllint.skill.body import path_before
from skilllint.skill.markdown import Fence, fence_at, fences
from skilllint.skill.model import Skill, SkillFile

_RUNNERS = [word for name, each in REGISTRY.items() for word in (name, *each.interpreters.split())]
_RUNNER = regex(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, _RUNNERS))}|source|eval|exec)[\d.]*(?![\w./-])|(?<!\S)\. ")
_TOLD = regex(r"(?i)\b(?:run|execute|call|invoke)\b:? +")
_PLAIN_COMMAND = regex(r"(?:sudo +)?(?:[\w./]+(?: +-\w+)* +)?")  # all that prose may have before the file
_WITH = regex(r"` (?:with|using|through|in) `?([\w.]+)")
_GOES_ON = regex(r"[\w/-]|\.\w")
_PROMPT = regex(r"^[ \t>]*(?:\$ )?")
_STAND_IN = regex(r"<[\w .|/-]*\w>")  # `<pool>` is no redirect
_REACH = 500  # characters on each side of a file's name


def running_lines(skill: Skill) -> Iterator[str]:
    """Each spells the file's path from `$SKILL_ROOT`. Only an analysis of the line tells whether it runs the file."""
    if not skill.manifest.lower().endswith(".md") or skill.manifest not in skill.files:
        return
    text = skill.files[skill.manifest].text
    blocks = cache(lambda: fences(text))
    for path, file in skill.files.items():
        name = posixpath.basename(path)
        at = text.find(name) if path != skill.manifest else -1
        while at >= 0:
            end = at + len(name)
            written = path_before(text, at) + name
            is_same = f"/{path}".endswith("/" + written.removeprefix("./")) or written.endswith(f"/{path}")
            if is_same and "://" not in written and not _GOES_ON.match(text, end):
                yield from _line_around(text, end - len(written), end, file, blocks)
            at = text.find(name, end)


def _line_around(text: str, start: int, end: int, file: SkillFile, blocks: Callable[[], list[Fence]]) -> Iterator[str]:
    before = text[max(0, start - _REACH) : start].replace("\\\n", " ").rpartition("\n")[2]
    after = text[end : end + _REACH].replace("\\\n", " ").partition("\n")[0]
    is_program = not file.language and (file.executable or (file.path.startswith("scripts/") and "." not in file.path))
    if not (is_program or any(_is_foreign(runner, file) for runner in _RUNNER.findall(f"{before} {after}".lower()))):
        return
    if before.count("`") % 2:
        before = before.rpartition("`")[2]
        if not before and _TOLD.search(text[max(0, start - 20) : start]) and (runner := _WITH.match(after)):
            before = runner[1].rstrip(".").lower() + " "
        after = after.partition("`")[0]
    elif not fence_at(blocks(), start):
        *others, before = _TOLD.split(before)
        if not (others and _PLAIN_COMMAND.fullmatch(before)):
            return
        after = ""
    before, after = (_STAND_IN.sub("x", part) for part in (_PROMPT.sub("", before), after))
    if before.endswith(('"', "'")) and after.startswith(before[-1]):
        before, after = before[:-1], after[1:]
    # A list of files, or a link, is no command: a plain file can't be started by its name.
    is_listed = not (is_program or file.language) and (not before.strip() or before.endswith("]("))
    if not is_listed and (is_program or _RUNNER.search(f"{before} {after}")):
        yield f"{before}$SKILL_ROOT/{shlex.quote(file.path)}{after}"


def _is_foreign(runner: str, file: SkillFile) -> bool:
    """Whether a word may name another interpreter than the file's own."""
    own = REGISTRY.get(file.language or "")
    return own is None or runner.rstrip("0123456789.") not in (file.language, *own.interpreters.split())
