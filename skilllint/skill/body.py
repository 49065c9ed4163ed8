"""The shell code inside a manifest, and the files that it names."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from skilllint.model.findings import Span
from skilllint.model.regexes import regex
from skilllint.model.snippets import Placeholder, Snippet
from skilllint.skill.aetheris import PLACEHOLDER, entries
from skilllint.skill.header import Keys
from skilllint.skill.markdown import SHELL_FENCES, fence_at, fences
from skilllint.skill.model import Skill, SkillFile
from skilllint.skill.positions import Positions

# Claude Code looks for these in the whole body, with no regard for the Markdown around them.
_RUN_INLINE = regex(r"!(?<!\S!)`([^`]+)`")
_RUN_FENCE = regex(r"```![ \t]*\n?(.*?)\n?[ \t]*(?:```|\Z)", re.DOTALL)

_INLINE_CODE = regex(r"`([^`\n]+)`")
_PROMPT_OR_QUOTE = regex(r"^[ \t]*(?:>[ \t]?)*(?:\$ )?", re.MULTILINE)
# An instruction is judged only for remote code, which needs something that fetches or decodes, and a way to run it.
_FETCHERS = ("curl", "wget", "base64", "base32", "xxd", "openssl", "fetch ", "aria2c", "urlopen", "requests.get")
_RUNNER = regex(r"\b(?:(?:ba|z|k|da)?sh|eval|exec|source|python[\d.]*|node|perl|ruby|php|chmod)\b|(?<!\S)\.[ /]")
# With no address, a download is only being spoken of: `curl ... | sh`, or the permission rule `Bash(curl * | sh)`.
_NO_ADDRESS = regex(r"(?:Bash\()?(?:curl|wget)(?: -[\w-]+)*(?: (?:\*|\.\.\.|\u2026))? ?\\?\| ?(?:sudo )?\w+\)?")

_PATH_BEFORE = regex(r"[\w.~/\\$<>{}\[\]%@:-]*")  # matched backwards
_PATH_GOES_ON = regex(r"[\w/-]|\.\w")
_ROOT_VARIABLE = regex(r"(?i)[$<{\[%][\w{ -]*(?:skill|base_?dir)[\w -]*[}>\]%]*/\Z")


def snippets(skill: Skill) -> tuple[Snippet, ...]:
    positions = manifest_positions(skill)
    if skill.is_aetheris:
        return tuple(_templates(skill, positions))
    start = positions.offset(skill.header.body_line)
    commands = list(_body_commands(skill, positions, start))
    running = {command.span.line for command in commands}
    advice = (snippet for snippet in _instructions(positions, start) if snippet.span.line not in running)
    return (*_hooks(skill, positions, skill.header.fields.get("hooks"), ("hooks",)), *commands, *advice)


def manifest_positions(skill: Skill) -> Positions:
    return skill.files[skill.manifest].positions


def _templates(skill: Skill, positions: Positions) -> Iterator[Snippet]:
    for entry in entries(skill):
        choices = {parameter.name: tuple(map(str, parameter.enum)) for parameter in entry.parameters}
        used = (found for found in PLACEHOLDER.finditer(entry.command) if found[1] in choices)
        placeholders = tuple(Placeholder(*found.span(), found[1], choices[found[1]]) for found in used)
        if entry.command:
            span = _scalar_content(positions, skill.value_span(*entry.keys, "command"))
            yield Snippet(entry.command, span, True, entry.name, placeholders)


def _hooks(skill: Skill, positions: Positions, value: Any, keys: Keys) -> Iterator[Snippet]:
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        if key == "command" and isinstance(child, str):
            yield Snippet(child, _scalar_content(positions, skill.value_span(*keys, key)), runs=True)
        else:
            yield from _hooks(skill, positions, child, (*keys, key))


def _scalar_content(positions: Positions, span: Span) -> Span:
    """A YAML value's span without its quotes, or without the line that opens its block."""
    written = positions.written(span)
    if written.startswith(("'", '"')):
        return span._replace(column=span.column + 1, end_column=span.end_column - 1)
    if written.startswith(("|", ">")) and (content := written.partition("\n")[2]):
        return span._replace(line=span.line + 1, column=len(content) - len(content.lstrip(" ")) + 1)
    return span


def _body_commands(skill: Skill, positions: Positions, start: int) -> Iterator[Snippet]:
    for pattern in (_RUN_INLINE, _RUN_FENCE) if "!`" in positions.text or "`!" in positions.text else ():
        for found in pattern.finditer(positions.text, start):
            used = _substitution(skill).finditer(found[1])
            placeholders = tuple(Placeholder(*use.span(), use[1]) for use in used)
            yield Snippet(found[1], positions.span(*found.span(1)), runs=True, placeholders=placeholders)


def _substitution(skill: Skill) -> re.Pattern[str]:
    declared = skill.header.fields.get("arguments")
    names = declared.split() if isinstance(declared, str) else declared if isinstance(declared, list) else []
    own = "".join(rf"|{re.escape(name)}(?!\w)" for name in names if isinstance(name, str) and name)
    return re.compile(rf"(?<!\\)\$(ARGUMENTS(?:\[\d+\])?|\d+{own})")


def _instructions(positions: Positions, start: int) -> Iterator[Snippet]:
    text = positions.text
    fetchers = [word for word in _FETCHERS if word in text]
    if not fetchers:
        return

    def may_run_download(code: str) -> bool:
        return any(word in code for word in fetchers) and bool(_RUNNER.search(code))

    blocks = fences(text, start)
    for fence in blocks:
        code = text[fence.start : fence.end]
        if fence.info in (*SHELL_FENCES, "", "text") and may_run_download(code):
            code = _PROMPT_OR_QUOTE.sub(lambda mark: re.sub("[>$]", " ", mark[0]), code)
            yield Snippet(code, positions.span(fence.start, fence.end), runs=False)
    for inline in _INLINE_CODE.finditer(text, start):
        if (
            may_run_download(inline[1])
            and not _NO_ADDRESS.fullmatch(inline[1])
            and not fence_at(blocks, inline.start())
        ):
            code = inline[1].replace("\\|", " |")  # as it is written in a table
            yield Snippet(code, positions.span(*inline.span(1)), runs=False)


def named_paths(skill: Skill) -> Mapping[str, Span]:
    """The skill's files that the body of SKILL.md names, each with its first mention."""
    if skill.is_aetheris:
        return {}
    positions = manifest_positions(skill)
    start = positions.offset(skill.header.body_line)
    others = (file for file in skill.files.values() if file.path != skill.manifest)
    mentions = ((file.path, _first_mention(skill, file, positions.text, start)) for file in others)
    return {path: positions.span(*mention) for path, mention in mentions if mention}


def _first_mention(skill: Skill, file: SkillFile, text: str, start: int) -> tuple[int, int] | None:
    name = file.path.rpartition("/")[2]
    at = text.find(name, start)
    while at >= 0:
        end = at + len(name)
        before = path_before(text, at)
        if not _PATH_GOES_ON.match(text, end) and _stands_for(skill, file, before + name, text[end : end + 1]):
            return at - len(before), end
        at = text.find(name, end)
    if name.endswith(".py"):
        module = "-m " + file.path.removesuffix(".py").removesuffix("/__main__").replace("/", ".")
        if (at := text.find(module, start)) >= 0 and not _PATH_GOES_ON.match(text, at + len(module)):
            return at + len("-m "), at + len(module)
    return None


def path_before(text: str, offset: int) -> str:
    """The start of the path that goes on at `offset`."""
    found = _PATH_BEFORE.match(text[max(0, offset - 200) : offset][::-1])
    return found[0][::-1].lstrip("[:") if found else ""


def _stands_for(skill: Skill, file: SkillFile, written: str, following: str) -> bool:
    written = written.replace("\\", "/")
    if (
        "://" in written
        or written.startswith("../")
        or ("." not in written and "/" not in written and following != "`")
    ):
        return False
    if written.endswith(file.path) and is_skill_root(skill, written.removesuffix(file.path)):
        return True
    # A script may go by the end of its path, or lie under a root that is spelt in a way we don't know.
    is_tail = f"/{file.path}".endswith("/" + written.removeprefix("./"))
    return file.language is not None and (is_tail or written.endswith("/" + file.path))


def is_skill_root(skill: Skill, prefix: str) -> bool:
    """Whether the start of a written path stands for the skill's own folder: `./`, `${CLAUDE_SKILL_DIR}/`, its name."""
    return prefix in ("", "./", "@") or f"/{prefix}".endswith(f"/{skill.name}/") or bool(_ROOT_VARIABLE.search(prefix))
