"""Readers for what options and operands can't describe. An entry names one with its key `reader`."""

import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from skilllint.catalogue.awk_sed import awk_reads_input, awk_uses, sed_uses
from skilllint.catalogue.credentials import store_at
from skilllint.catalogue.http import judge_request
from skilllint.catalogue.match import Match, Use, roles_in, values_of, with_effect
from skilllint.catalogue.pwsh import read_pwsh
from skilllint.catalogue.uses import in_folder
from skilllint.model.facts import EffectKind
from skilllint.model.holes import SCRATCH, SKILL_ROOT, UNKNOWN, UNKNOWN_WORDS, is_known, shown
from skilllint.model.regexes import regex

Reader = Callable[[Match, Sequence[str]], Match]

_REMOTE_PATH = regex(r"(?P<scheme>\w+://)|(?![A-Za-z]:\\)(?P<host>(?:[^/:@]+@)?(?:\[[^\]]+\]|[^/:]+)):")
_FILE_IN_BODY = regex(r"(?:[\w.\[\]-]*=)?@(?P<file>[^;]+)")
_FILE_ADDRESS = regex(r"(?:^|=)file:(?://[^/]*)?(?P<path>.+)", re.IGNORECASE)
_PAGE = regex(rf"[/~.{SCRATCH}{SKILL_ROOT}]|(?:-|\d+)$|(?:[^/.:]+/)*[^/:]*\.(?:x?html?|txt|xml)$", re.IGNORECASE)
_REMOTE_EFFECTS = {"output": EffectKind.WRITE, "moved": EffectKind.WRITE, "deleted": EffectKind.DESTROY}

_FIND_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_NOT = ("!", "-not")
_FIND_WRITES = ("-fprint", "-fprint0", "-fprintf", "-fls")
_FIND_TAKES_VALUE = regex(
    r"-(i?(l?name|path|wholename|regex)|[acmB](min|time|newer)|newer\w*|x?type|size|perm|user|group|[ug]id|links|inum"
    r"|(max|min)depth|printf|regextype|fstype|samefile|used|context|files0-from|flags)"
)
_FIND_ONLY_TESTS = regex(
    r"-(print0?|ls|prune|quit|empty|true|false|not|a|and|o|or|d|depth|daystart|follow|mount|xdev|noleaf|nouser|nogroup"
    r"|readable|writable|executable|(no)?warn|(no)?ignore_readdir_race|-?help|-?version)"
)


def _program(uses_in: Callable[[str], Iterator[Use]]) -> Reader:
    read = lru_cache(maxsize=64)(lambda program: tuple(uses_in(program)))  # it comes with each spelling of its files

    def reader(match: Match, words: Sequence[str]) -> Match:
        programs = [use for use in match.uses if use.role == "program"]
        if not programs:
            return match
        found = [use._replace(index=programs[0].index) for use in read("\n".join(use.value for use in programs))]
        if any(use.role == "code" for use in found):
            match = with_effect(match, EffectKind.OPAQUE, "has a program that runs or loads code that isn't known")
        return match._replace(uses=(*match.uses, *(use for use in found if use.role != "code")))

    return reader


_awk_program = _program(awk_uses)


def _awk(match: Match, words: Sequence[str]) -> Match:
    programs = values_of(match, "program")
    if programs and not values_of(match, "code") and not awk_reads_input("\n".join(programs)):
        match = match._replace(output="words")
    return _awk_program(match, words)


def _find(match: Match, words: Sequence[str]) -> Match:
    at = 1
    while at < len(words) and re.fullmatch(r"-[HLPEXdsx]+|-O\d|-f|--", words[at]):
        at += 1
    paths = takewhile(lambda word: not word.startswith("-") and word not in ("(", "!"), words[at:])
    starts = [Use("path", path, index) for index, path in enumerate(paths, at)] or [Use("path", ".")]
    uses = list(starts)
    while at < len(words):
        word = words[at]
        at += 1
        if word == "-delete":
            uses += [start._replace(role="deleted") for start in starts]
            match = match._replace(name=f"{match.name} {word}", irreversible=True)
        elif word in _FIND_RUNS:
            inner = list(_until_terminator(words[at:]))
            for found in (path for start in starts if inner for path in found_below(start.value, words)):
                line = tuple(part.replace("{}", found) for part in inner)
                uses.append(Use("command", line[0], at, word, line))
            at += len(inner) + 1
        elif word in _FIND_WRITES and at < len(words):
            uses.append(Use("output", words[at], at, word))
            at += 2 if word == "-fprintf" else 1
        elif _FIND_TAKES_VALUE.fullmatch(word):
            at += 1
        elif UNKNOWN_WORDS in word or (word.startswith("-") and not is_known(word)):
            match = with_effect(match, EffectKind.OPAQUE, "is given words that aren't known, such as `-delete`")
        elif word.startswith("-") and not _FIND_ONLY_TESTS.fullmatch(word):
            match = with_effect(match, EffectKind.OPAQUE, f"is given `{word}`, which the catalogue doesn't know")
    return match._replace(uses=tuple(dict.fromkeys(uses)))


def found_below(start: str, words: Sequence[str]) -> list[str]:
    """What `find` finds. Its `-name` tests are kept where they tell a secret from another file."""
    below = f"{start.replace(UNKNOWN_WORDS, '')}/{UNKNOWN}"
    tests = [at for at, word in enumerate(words[:-1]) if word in ("-name", "-iname") and words[at - 1] not in _NOT]
    if not tests or "-prune" in words:
        return [below]
    named = [f"{below}/{words[at + 1]}" for at in tests]
    return named if any(map(store_at, (below, *named))) else [below]


def _until_terminator(words: Sequence[str]) -> Iterator[str]:
    for previous, word in zip(("", *words), words, strict=False):
        if word == ";" or (word == "+" and previous == "{}"):
            return
        yield word


def _fd(match: Match, words: Sequence[str]) -> Match:
    """`fd -x COMMAND` takes the rest of the line, and adds the file that was found unless a placeholder names it."""
    run = next((use for use in match.uses if use.role == "command"), None)
    if run is None:
        return match
    inner = [run.value, *_until_terminator(words[run.index + 1 :])]
    line = [re.sub(r"\{[/.]*\}", UNKNOWN, word) for word in inner]
    return match._replace(uses=(run._replace(words=tuple(line if line != inner else [*line, UNKNOWN])),))


def _xargs(match: Match, words: Sequence[str]) -> Match:
    named = next((use.value for use in match.uses if use.role == "placeholder"), "")
    inner = next((use.index for use in match.uses if use.role == "command"), len(words))
    return match._replace(placeholder=named or ("{}" if {"-i", "--replace"}.intersection(words[:inner]) else ""))


def _env(match: Match, words: Sequence[str]) -> Match:
    """`env -S 'rm -f' a` splits the text into words, and goes on with the words after it."""
    split = next((use for use in match.uses if use.role == "shell"), None)
    if split is None:
        return match
    line = " ".join([split.value, *map(shlex.quote, words[split.index + 1 :])])
    return match._replace(uses=(split._replace(value=line),))


def _git_remote(match: Match, words: Sequence[str]) -> Match:
    """A remote is an address, a path on this machine, or a name that stands for either."""
    remote = next((use for use in match.uses if use.role == "remote"), None)
    if remote and remote.value.startswith((".", "/", "~", "file:", SCRATCH, SKILL_ROOT)):
        return match._replace(network=False)
    if remote and _REMOTE_PATH.match(remote.value):
        return match._replace(uses=(*match.uses, remote._replace(role="url")))
    return match


def _package_runner(match: Match, words: Sequence[str]) -> Match:
    """`npx prettier@3` runs `prettier`."""
    uses = [
        use._replace(words=(re.sub(r"(?<=.)(@|==).*", "", use.value), *use.words[1:])) if use.role == "command" else use
        for use in match.uses
    ]
    return match._replace(uses=tuple(uses))


def _addresses(match: Match, words: Sequence[str]) -> Match:
    """For tools that read an address wherever they read a file."""
    uses = (use._replace(role="url") if use.role == "path" and "://" in use.value else use for use in match.uses)
    return match._replace(uses=tuple(uses))


def _pages(match: Match, words: Sequence[str]) -> Match:
    """A browser takes a word for an address unless it is a file, so one that doesn't look like a file counts as one."""
    uses = (
        use._replace(role="url") if use.role == "path" and not _PAGE.match(use.value) else use for use in match.uses
    )
    return match._replace(uses=tuple(uses))


def _archive(match: Match, words: Sequence[str]) -> Match:
    """To GNU tar, an archive named `host:path` is on that host."""
    named = (_REMOTE_PATH.match(use.value) for use in match.uses if use.option in ("-f", "--file"))
    hosts = [Use("host", found["host"]) for found in named if found and found["host"] and "--force-local" not in words]
    return match._replace(uses=(*match.uses, *hosts))


def _name_server(match: Match, words: Sequence[str]) -> Match:
    """`dig @ADDRESS` asks that server, wherever the word stands."""
    servers = [Use("host", word[1:], at) for at, word in enumerate(words) if word.startswith("@")]
    return match._replace(uses=(*(use for use in match.uses if not use.value.startswith("@")), *servers))


def _tag_assignments(match: Match, words: Sequence[str]) -> Match:
    """To exiftool, `-TAG=value` and `-TAG<source` are changes wherever they stand, whatever the tag."""
    assigns = any(word.startswith("-") and ("=" in word or "<" in word) for word in words[1:])
    return with_effect(match, EffectKind.WRITE, "rewrites metadata") if assigns else match


def _copy(names_hosts: bool) -> Reader:
    """For tools whose operands may be `PLACE:path` or an address. Only for some is the place a host."""

    def reader(match: Match, words: Sequence[str]) -> Match:
        uses, sends = [], False
        for use in match.uses:
            remote = None if use.option or use.role not in ("path", *_REMOTE_EFFECTS) else _REMOTE_PATH.match(use.value)
            if not remote:
                uses.append(use)
                continue
            if names_hosts:
                uses.append(Use("host", remote["host"], use.index) if remote["host"] else use._replace(role="url"))
            if effect := _REMOTE_EFFECTS.get(use.role):
                verb = "deletes" if effect is EffectKind.DESTROY else "changes"
                match, sends = with_effect(match, effect, f"{verb} remote files"), True
        if sends:
            uses = [use._replace(role="upload") if use.role == "path" and not use.option else use for use in uses]
        return match._replace(uses=tuple(uses))

    return reader


def _request(match: Match, words: Sequence[str]) -> Match:
    """A body of `@FILE` or `name=@FILE` sends that file, and `-o` names a file in the `--output-dir`."""
    if roles_in(match).isdisjoint(("folder", "upload", "socket")) and "@" not in "".join(values_of(match, "body")):
        return match
    folder = next((use for use in match.uses if use.role == "folder"), None)
    uses = [in_folder(use, folder) if use.option in ("-o", "--output") else use for use in match.uses]
    files = [(use, _FILE_IN_BODY.match(use.value)) for use in match.uses if use.role == "body"]
    uploads = [use._replace(role="upload", value=file["file"]) for use, file in files if file and file["file"] != "-"]
    if any(use.role == "upload" for use in uses):  # an upload to a `file:` address is a copy
        addresses = ((at, _FILE_ADDRESS.search(word)) for at, word in enumerate(words))
        uses += [Use("output", address["path"], at) for at, address in addresses if address]
    match = match._replace(uses=(*uses, *uploads))
    return _over_local_socket(match) if any(use.role == "socket" for use in uses) else match


def _over_local_socket(match: Match) -> Match:
    """The address names no host then, but the request does what it would do to one."""
    parts = {use.role: use.value for use in match.uses}
    effect = judge_request(parts.get("method"), parts.get("url"), parts.get("body"))
    match = with_effect(match, effect, f"sends {shown(parts.get('method', ''))} to {shown(parts['socket'])}")
    return match._replace(uses=tuple(use for use in match.uses if use.role not in ("url", "method")))


def _endpoint(match: Match, words: Sequence[str]) -> Match:
    """For `gh api` and its like, whose address is a path on the entry's host."""
    host = next((use.value for use in match.uses if use.role == "host"), match.host)
    uses = []
    for use in match.uses:
        if use.role == "endpoint":
            url = use.value if "://" in use.value else f"https://{host}/{use.value.lstrip('/')}"
            uses.append(use._replace(role="url", value=url))
        else:
            uses.append(use._replace(role="body", value=f"@{use.value}") if use.role == "upload" else use)
    return _request(match._replace(uses=tuple(uses)), words)


READERS: dict[str, Reader] = {
    "awk": _awk,
    "sed": _program(sed_uses),
    "find": _find,
    "fd": _fd,
    "xargs": _xargs,
    "env": _env,
    "pwsh": read_pwsh,
    "git-remote": _git_remote,
    "package-runner": _package_runner,
    "addresses": _addresses,
    "pages": _pages,
    "archive": _archive,
    "name-server": _name_server,
    "tag-assignments": _tag_assignments,
    "host-paths": _copy(names_hosts=True),
    "remote-paths": _copy(names_hosts=False),
    "request": _request,
    "endpoint": _endpoint,
}
