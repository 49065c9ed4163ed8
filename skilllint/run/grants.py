"""Works out what each grant lets through.

Claude Code matches a rule against the text of each command: `*` is any text, a final `:*` or ` *` is any further words,
and a pattern without either is one exact line. So a pattern is some fixed words, and perhaps an open end. What follows
its first wildcard narrows nothing that matters, because the wildcard can hold any words before it.

The fixed words go to the catalogue. A grant is *anything* if its open end can supply code or a command. Otherwise it is
as grave as the gravest line that it approves in ordinary use: with any subcommand and any file as an operand, but with
no option besides its own. What only an option adds, as `-i` does to `sed`, is kept apart as a rare change.
"""

import glob
import posixpath
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.match import Match, values_of
from skilllint.catalogue.prefixes import commands_like, option_roles, subcommands_after, switches_after
from skilllint.catalogue.roles import CHANGING_ROLES, CODE_ROLES
from skilllint.model.facts import EffectKind, ScriptFacts
from skilllint.model.findings import Span
from skilllint.model.grants import SHELL_TOOLS, Grant, GrantFacts, Reach
from skilllint.model.holes import without_holes
from skilllint.model.records import NamedTuple, dataclass
from skilllint.skill.model import Skill

_ANY = "…"  # stands for the text of a wildcard
_MOST_WORDS = 64  # of a pattern; each wrapper and subcommand in it is a step of recursion
# Each of a program's subcommands, which may be hundreds, has the whole pattern read again, and `-abc` letter by letter.
_MOST_CHARACTERS, _MOST_LETTERS = 1000, 64
_REACHES = {EffectKind.OPAQUE: Reach.UNKNOWN, EffectKind.WRITE: Reach.CHANGE, EffectKind.DESTROY: Reach.DESTROY}
# The shell's own ways to run something, each as the command that the catalogue knows for it.
_BUILT_IN_RUNNERS = {
    "eval": ("sh", "-c"),
    **dict.fromkeys(("source", "."), ("sh",)),
    **dict.fromkeys(("exec", "command", "builtin", "time"), ("env",)),
}
_WILDCARD = re.compile(r"(?<!\\)\*+")
_OWN_FOLDER = re.compile(r"\$\{?CLAUDE_SKILL_DIR\}?/")
_PLUGIN_FOLDER = re.compile(r"\$\{?CLAUDE_PLUGIN_ROOT\}?/")


class _Verdict(NamedTuple):
    reach: Reach
    why: str = ""
    scripts: tuple[str, ...] = ()
    cause: Span | None = None


@dataclass(frozen=True)
class GrantJudge:
    skill: Skill
    catalogue: Catalogue
    follow_script: Callable[[str], ScriptFacts]  # takes a path in the skill
    follow_line: Callable[[str], ScriptFacts]

    def judge(self, grant: Grant) -> GrantFacts:
        words, is_open = _fixed_words(grant.pattern) if grant.tool in SHELL_TOOLS else ([], False)
        return GrantFacts(grant, *self._line(words, is_open))

    def _line(self, words: Sequence[str], is_open: bool) -> _Verdict:
        if not words:
            return _Verdict(Reach.ANYTHING if is_open else Reach.READ)
        program = words[0]
        if program.startswith(_ANY):
            return _Verdict(Reach.ANYTHING, "it starts with a wildcard")
        if len(words) > _MOST_WORDS:
            return _Verdict(Reach.UNKNOWN, f"it has over {_MOST_WORDS} words")
        if "/" in program and (own := self._own_scripts(program)):
            return own
        if _ANY in program:
            return self._programs_like(program)
        if program in _BUILT_IN_RUNNERS and not "".join(words[1:2]).startswith("-"):
            return self._built_in(program, words[1:], is_open)
        if match_command(words, self.catalogue) is None:  # it may be built into the shell
            return self._own_scripts(program) or self._as_written(words)
        if is_open and (below := self._subcommands(words)):
            return below
        if code := self._code(words, is_open):
            return code
        fixed = self._as_written(words)
        return _gravest([*self._further_words(words), fixed]) if is_open else fixed

    def _built_in(self, name: str, rest: Sequence[str], is_open: bool) -> _Verdict:
        """It is judged as the command that stands in for it, but the reason names what the author wrote."""
        stand_in = _BUILT_IN_RUNNERS[name]
        verdict = self._line([*stand_in, *rest], is_open)
        if stand_in[0] in " ".join(rest).split():
            return verdict
        return verdict._replace(why=re.sub(rf"^`{stand_in[0]}(?: -c)?`", f"`{name}`", verdict.why))

    def _as_written(self, words: Sequence[str]) -> _Verdict:
        return _verdict_on(self.follow_line(shlex.join(words)))._replace(cause=None)

    def _programs_like(self, word: str) -> _Verdict:
        folder, slash, name = word.partition(_ANY)[0].rpartition("/")
        lines = ([folder + slash + known] for known in commands_like(f"{name}*", self.catalogue))
        found = [self._line(line, True) for line in lines if match_command(line, self.catalogue)]
        return _gravest(found) if found else _Verdict(Reach.UNKNOWN, f"`{word}` is not in the catalogue")

    def _subcommands(self, words: Sequence[str]) -> _Verdict | None:
        """The gravest subcommand that the open end can be, or can complete."""
        start, is_partial, _ = words[-1].partition(_ANY)
        before, start = (words[:-1], start) if is_partial else (words, "")
        names = [name for name in subcommands_after(before, self.catalogue) if name.startswith(start)]
        letters = sum(len(word) for word in before if re.match("-[^-]", word))
        if names and (letters > _MOST_LETTERS or sum(map(len, before)) > _MOST_CHARACTERS):
            return _Verdict(Reach.UNKNOWN, "it is too long to be tried with each subcommand")
        lines = [[*before, name] for name in names]
        # `uv:*` is as good as `uv run:*`. But people grant `git:*` or `docker:*` for their many lesser subcommands.
        if runner := next(filter(self._runs_code_here, lines), None):
            return self._line(runner, True)
        verdicts = [self._code(words, True) or _Verdict(Reach.READ)] if lines and not is_partial else []
        for line in lines:
            verdict = self._line(line, True)
            verdicts.append(verdict._replace(reach=Reach.CHANGE) if verdict.reach is Reach.ANYTHING else verdict)
            if verdict.reach is Reach.DESTROY:
                break
        return _gravest(verdicts) if lines else None

    def _runs_code_here(self, words: Sequence[str]) -> bool:
        match = match_command([*words, _ANY], self.catalogue)
        return match is not None and not match.elsewhere and any(_is_open_code(match))

    def _code(self, words: Sequence[str], is_open: bool) -> _Verdict | None:
        """The verdict on a command that runs other code, unless the pattern spells all of that out."""
        match = match_command([*words, *[_ANY] * (3 if is_open else 0)], self.catalogue)
        if match is None:
            return None
        anything = _Verdict(Reach.ANYTHING, f"`{match.name}` runs whatever it is given")
        for use in match.uses:
            if use.role == "command":
                inner = self._line([word for word in use.words if word != _ANY], is_open or match.feeds)
                return inner._replace(why=inner.why or anything.why)
            if use.role in ("script", "module") and not use.value.startswith(_ANY):
                path = use.value if use.role == "script" else use.value.replace(".", "/") + ".py"
                return self._own_scripts(path)
        if any(_is_open_code(match)):
            return anything
        if match.stdin == "sql" or any(use.role == "sql" and _ANY in use.value for use in match.uses):
            return _Verdict(Reach.DESTROY, f"`{match.name}` runs any SQL")
        return None

    def _further_words(self, words: Sequence[str]) -> Iterator[_Verdict]:
        """What an operand adds, and then what only a word of a particular form does."""
        options = option_roles(words, self.catalogue)
        settings = ([name + _ANY] for name, roles in options.items() if name[-1] == "=" and CHANGING_ROLES & {*roles})
        operands = [[_ANY], [_ANY, _ANY], *settings]  # dd's `of=` stands where other commands have an operand
        for more in (*operands, *([switch, _ANY, _ANY] for switch in switches_after(words, self.catalogue))):
            match = match_command([*words, *more], self.catalogue)
            if match and (verdict := _change_by(match)):
                is_filter = match.output and values_of(match, "path")  # as in `uniq IN OUT`
                is_ordinary = more in operands and _ANY in values_of(match, *CHANGING_ROLES) and not is_filter
                yield verdict if is_ordinary else verdict._replace(reach=Reach.RARE_CHANGE)
        for name in (name for name, roles in options.items() if "method" in roles):
            yield _Verdict(Reach.RARE_CHANGE, f"`{' '.join(words)} {name}` can send any request")

    def _own_scripts(self, word: str) -> _Verdict | None:
        paths = scripts_named(word, self.skill)
        verdicts = [_verdict_on(self.follow_script(path)) for path in paths]
        return _gravest(verdicts)._replace(scripts=paths) if paths else None


def scripts_named(word: str, skill: Skill) -> tuple[str, ...]:
    """The skill's scripts that a word of a pattern may name, wherever the skill is installed."""
    fixed = word.partition(_ANY)[0]
    folders = [f"/{name}/" for name in (skill.folder_name, skill.name) if name]
    if root := _OWN_FOLDER.match(word):
        inner = word[root.end() :]
    elif folder := next((folder for folder in folders if folder in f"/{fixed}"), None):
        inner = f"/{word}".partition(folder)[2]
    elif root := _PLUGIN_FOLDER.match(word):
        inner = word[root.end() :]
    elif _ANY in word and fixed.endswith("skills/"):
        inner = _ANY
    else:
        inner = word
    # A wildcard may hold the rest of the path and some arguments, so only an extension after it narrows the choice.
    start, wildcard, rest = posixpath.normpath(inner).partition(_ANY)
    pattern = glob.escape(start) + (wildcard and "*" + posixpath.splitext(f"_{rest}")[1].replace(_ANY, "*"))
    return tuple(path for path, file in sorted(skill.files.items()) if file.language and fnmatchcase(path, pattern))


def _fixed_words(pattern: str) -> tuple[list[str], bool]:
    """The words of a pattern up to the one with its first wildcard, and whether more may follow them."""
    pattern = without_holes(pattern).replace(_ANY, "_")
    is_prefix = pattern.endswith(":*")  # then any other `*` is only itself
    text = pattern.removesuffix(":*") if is_prefix else _WILDCARD.sub(_ANY, pattern)
    if not text or (not is_prefix and f":{_ANY} " in text):  # the host matches nothing with these
        return [], False
    try:
        words = shlex.split(text)
    except ValueError:  # the wildcard closes the quote
        words = [word.strip("'\"") for word in text.split()]
    while words and re.fullmatch(rf"\w+=[^{_ANY}]*", words[0]):
        del words[0]
    cut = next((index for index, word in enumerate(words) if _ANY in word), None)
    if cut is None:
        return words, is_prefix
    is_blank = words[cut].lstrip("-").startswith(_ANY) or (cut == 0 and "=" in words[0])
    return words[: cut + (not is_blank)], True


def _is_open_code(match: Match) -> Iterator[bool]:
    yield match.stdin in CODE_ROLES
    yield from (use.role in (*CODE_ROLES, "command") and _ANY in use.value for use in match.uses)


def _change_by(match: Match) -> _Verdict | None:
    deletes = match.effect is EffectKind.DESTROY or bool(values_of(match, "deleted"))
    if not (deletes or match.effect is EffectKind.WRITE or values_of(match, *CHANGING_ROLES)):
        return None
    does = match.effect is not EffectKind.OPAQUE and match.does
    why = f"`{match.name}` {does or ('deletes files' if deletes else 'writes files')}"
    return _Verdict(Reach.DESTROY if deletes else Reach.CHANGE, why)


def _verdict_on(facts: ScriptFacts) -> _Verdict:
    effects = (effect for effect in facts.effects if effect.kind in _REACHES)
    found = [_Verdict(_REACHES[effect.kind], effect.what, cause=effect.span) for effect in effects]
    found += (_Verdict(Reach.UNKNOWN, gap.reason, cause=gap.span) for gap in facts.gaps)
    return _gravest(found)


def _gravest(verdicts: Iterable[_Verdict]) -> _Verdict:
    return max(verdicts, key=lambda verdict: verdict.reach, default=_Verdict(Reach.READ))
