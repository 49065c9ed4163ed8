"""Carries secrets through one command or library call: what it reads, sends, writes and gives back.

A step keeps what it is given unless rules/credentials.toml says otherwise, so an encoding or an archiver that nobody
listed hides nothing. What a host answers holds none of what it was sent.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from skilllint.catalogue.credentials import is_listed, may_pick_secret, options_listed, printed_by, store_at
from skilllint.catalogue.match import Match, Use, values_of
from skilllint.catalogue.roles import COMMAND_ROLES, INLINE_CODE_ROLES
from skilllint.engine.domain.spelling import Line, concatenated, reworded, texts
from skilllint.engine.domain.values import Api, Item, Text, Value, elements, join, options, taint
from skilllint.engine.effects.requests import addresses_of, hosts_of
from skilllint.engine.effects.secrets import read_file, read_store, secrets_of, send, use_file, write_file
from skilllint.engine.machine.contents import list_of
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.origins import WHOLE_ENVIRONMENT
from skilllint.model.data import Table
from skilllint.model.facts import EffectKind, Exposure
from skilllint.model.holes import SECRET, UNKNOWN
from skilllint.model.regexes import regex

_FROM_FILE = regex(r"(?:[\w.\[\]-]*=?@|[\w.\[\]-]+=<)([^;]+)(?:;.*)?")  # as curl names a file in a body or form
_NAMES_ONLY = regex(r"cut (?:-d ?= -f ?1|-f ?1 -d ?=)|awk -F ?= \{ ?print \$1 ?\}|sed s/=\.\*//")
_OPTION_BEFORE = regex(r"^(?:--[\w-]+=|-[a-zA-Z]+(?=@))")
_NAMES_KEY = regex(r"-i|--[\w-]+")
_FOLLOWED = ("command", "script", *INLINE_CODE_ROLES)
_ECHOING = ("echo", "printf")
_STANDARD_INPUT = ("-", ".", "/dev/stdin")
_HOLDERS = frozenset({"containers", "listers", "globbers"})
_KINDS_OF_CALL = (*_HOLDERS, "connections", "senders", "one_way", "printers")
_GIVES_NOTHING_BACK = ("number", "scratch", "remote", "same", "path", "joined")  # the last three are exact already


def through_command(m: Machine, match: Match, words: Line, stdin: Value) -> str:
    """Returns the holes of the secrets that the command prints."""
    name = match.name
    if name in _ECHOING:
        return secrets_of(m, *words)
    if _ignores_contents(name):
        _move(m, match)
        return ""
    for option, path in pairwise(words):
        if option[:1] == "-" and is_listed("commands", "used_files", f"{name} {option}"):
            use_file(m, path)
    read = [use for use in match.uses if use.role in ("path", "upload") and not _is_only_used(name, use, words)]
    if not match.uses and (match.output or (match.effect is EffectKind.WRITE and hosts_of(m, match))):
        # A filter or a publisher, whose entry gives its operands no role.
        read = [Use("path", word) for word in _likely_files(words)]
    held = "".join([read_file(m, name, path) for use in read for path in _files(use, match, words)]) if read else ""
    if _has_option("name_readers", name, words):
        held += "".join(read_file(m, name, path) for path in stores_named(stdin))
    fed = secrets_of(m, stdin)
    if fed and read and not any(use.value in _STANDARD_INPUT for use in read):
        fed = ""
    if hosts := hosts_of(m, match):
        is_deaf = m.origins.has_secrets and _has_option("without_input", name, words)
        _send_line(m, match, words, hosts, held, "" if is_deaf else secrets_of(m, stdin))
        return ""
    if match.stdin or values_of(match, *_FOLLOWED):
        return ""  # what it runs is followed, with the same input
    held += fed + _issued(m, match, words) + (secrets_of(m, *words) if match.output else "")
    if not held:
        return ""
    if _has_option("public_output", name, words):
        held = ""
    if WHOLE_ENVIRONMENT in held and _leaves_out_secrets(match, words):
        held = held.replace(WHOLE_ENVIRONMENT, "")
    outputs = [path for path in values_of(match, "output") if path not in ("-", "/dev/stdout")]
    for path in outputs:
        write_file(m, path, held)
    is_silent = match.output == "number" or (outputs and name != "tee") or _only_tests(match, words)
    return "" if is_silent else held


@lru_cache(maxsize=1024)
def _ignores_contents(name: str) -> bool:
    return is_listed("commands", "names_only", name.split()[0]) or is_listed("commands", "users", name)


def _has_option(key: str, name: str, words: Line) -> bool:
    options = options_listed(key, name.partition(" ")[0])
    return options is not None and any(map(options.fullmatch, words[1:]))


def stores_named(listing: Value) -> Iterator[str]:
    """The lines of a listing that are paths in a credential store."""
    return (line for text in texts(listing) if "/" in text for line in text.split("\n") if store_at(line))


def _leaves_out_secrets(match: Match, words: Line) -> bool:
    """Whether a filter keeps only the names of the environment's variables, or picks some that hold no secret."""
    if _NAMES_ONLY.fullmatch(" ".join(words)):
        return True
    patterns = values_of(match, "pattern")
    is_inverted = any(re.fullmatch(r"-[a-zA-Z]*v[a-zA-Z]*|--invert-match", word) for word in words)
    return bool(patterns) and not is_inverted and not any(map(may_pick_secret, patterns))


def through_unknown(m: Machine, words: Line, stdin: Value) -> str:
    """It may be a filter."""
    held = "".join(read_file(m, words[0], word) for word in _likely_files(words))
    return held + secrets_of(m, stdin) + _issued(m, Match(words[0]), words)


def _likely_files(words: Line) -> Iterator[str]:
    """A file that follows an option is more likely a key that the command uses."""
    for before, word in pairwise(words):
        is_path = "/" in word and "://" not in word and "=" not in word
        if is_path and not (before.startswith("-") and (" " in word or _NAMES_KEY.fullmatch(before))):  # or a subject
            yield word


def _move(m: Machine, match: Match) -> None:
    for source in values_of(match, "moved") if m.origins.has_secrets else ():
        for target in values_of(match, "output"):
            write_file(m, target, read_file(m, match.name, source))


def _is_only_used(name: str, use: Use, words: Line) -> bool:
    return bool(use.option) and is_listed("commands", "used_files", f"{name} {use.option}")


def _files(use: Use, match: Match, words: Line) -> Iterator[str]:
    """The file, also as seen from a folder that the command is told to work in, as by `tar -C`."""
    if use.value not in ("-", "/dev/stdin"):
        folders = values_of(match, "folder") if use.value[:1].isascii() and use.value[:1] not in "/~" else []
        yield from [f"{folder}/{use.value}" for folder in folders] or [use.value]


def _only_tests(match: Match, words: Line) -> bool:
    return bool(values_of(match, "pattern")) and any(
        re.fullmatch(r"-[a-zA-Z]*[qclL][a-zA-Z]*|--quiet|--count", w) for w in words
    )


def _issued(m: Machine, match: Match, words: Line) -> str:
    if is_listed("commands", "whole_environment", match.name) and all(word.startswith("-") for word in words[1:]):
        return whole_environment(m)
    if not (found := printed_by(words)):
        return ""
    command, store = found
    if store is None:
        m.expose(Exposure.USED, f"what `{command}` gives")
        return ""
    return read_store(m, match.name, f"what `{command}` prints", store)


def whole_environment(m: Machine) -> str:
    m.origins.has_secrets = True
    return WHOLE_ENVIRONMENT


def _send_line(m: Machine, match: Match, words: Line, hosts: list[str | None], held: str, fed: str) -> None:
    """An HTTP client reads its input only when told to. Any other, such as ssh or nc, passes it on."""
    urls = values_of(match, "url")
    marked = [word for word in words[1:] if "@" in word or "<" in word] if urls else []
    named = [found[1] for word in marked if (found := _FROM_FILE.fullmatch(_value_in(word)))]
    if not (named or m.origins.has_secrets):
        return
    content = held + secrets_of(m, *values_of(match, "body"))
    content += "".join([read_file(m, match.name, path) for path in named if path not in _STANDARD_INPUT])
    reads_input = not urls or (fed and is_listed("commands", "input_as_body", match.name))
    if reads_input or not set(_STANDARD_INPUT).isdisjoint((*named, *values_of(match, "upload", "path"))):
        content += fed
    send(m, match.name, hosts, urls, sent=secrets_of(m, *words), content=content)


def _value_in(word: str) -> str:
    return _OPTION_BEFORE.sub("", word)


def may_move_secrets(m: Machine, name: str) -> bool:
    """Whether a call that has no roles needs `through_call`. Most scripts never hold a secret."""
    return m.origins.has_secrets or not _HOLDERS.isdisjoint(_kinds_of_call(name))


@lru_cache(maxsize=4096)
def _kinds_of_call(name: str) -> frozenset[str]:
    return frozenset([kind for kind in _KINDS_OF_CALL if is_listed("calls", kind, name)])


def through_call(m: Machine, match: Match, entry: Table, given: Sequence[Item], printed: Value, result: Value) -> Value:
    """A library call's result, with the secrets that it holds.

    `given` is its object's taint, that object, what it was made from, and then the arguments.
    """
    name = match.name
    kinds = _kinds_of_call(name)
    if "containers" in kinds:
        result = _holding(result, own := m.origins.container(m.place.span))
        given = (*given, own)
    if "listers" in kinds and (stores := _stores_among(m, given[1])):
        return list_of(m, join(f"{folder}/{UNKNOWN}" for folder in stores))
    if "globbers" in kinds and given[3:] and (stores := _stores_among(m, given[3])):
        return list_of(m, join(stores))
    if "connections" in kinds and (hosts := hosts_of(m, match)):
        connection = m.origins.container(m.place.span)
        for each in {connection, *secrets_of(m, *given[:2])} & m.origins.containers.keys():  # as in `socket.connect`
            m.origins.connections[each] = hosts
        send(m, name, hosts, values_of(match, "url"), sent=secrets_of(m, *given), content="")
        return _holding(without_secrets(result), connection)
    held = "".join([read_file(m, name, path) for path in values_of(match, "path", "upload")])
    if not (passed := secrets_of(m, *given)) and not held:
        return result
    if hosts := hosts_of(m, match):
        if not addresses_of(match):  # a client may have been told of another host than its usual one
            passed = "".join(hole for hole in passed if hole not in m.origins.variables)
        content = held + secrets_of(m, *values_of(match, "body"))
        send(m, name, hosts, values_of(match, "url"), sent=passed, content=content)
        return without_secrets(result)
    if not COMMAND_ROLES.isdisjoint(entry.get("args", {}).values()):
        return without_secrets(result, secrets_of(m, printed))
    if "senders" in kinds and (peers := _peers(m, secrets_of(m, *given[:2]))):
        send(m, name, peers, (), sent="", content=held + passed)
        return without_secrets(result)
    if "one_way" in kinds:
        return without_secrets(result)
    held += passed
    if "printers" in kinds:
        m.show(elements(tuple(given[3:])))
    for path in values_of(match, "output"):
        write_file(m, path, held)
    for hole in set(secrets_of(m, *given[:2])) & m.origins.containers.keys():
        m.origins.containers[hole] = "".join(dict.fromkeys(m.origins.containers[hole] + held))
    if entry.get("returns") in _GIVES_NOTHING_BACK:
        return result
    if not entry or entry.get("effect") == "opaque":  # a key that is handed to a library that we don't know is in use
        held = "".join(hole for hole in held if hole not in m.origins.variables)
        result = without_secrets(result, held)
    return _holding(result, held)


def _stores_among(m: Machine, folders: Item) -> list[str]:
    paths = texts(folders) if isinstance(folders, str | Text) else []
    return [path for path in paths if store_at(m.origins.shown_path(path))]


def _peers(m: Machine, holes: str) -> list[str | None]:
    return [host for hole in holes for host in m.origins.connections.get(hole, ())]


def _holding(result: Value, holes: str) -> Value:
    def hold(option: Value) -> Value:
        if isinstance(option, Api):
            return option._replace(taint="".join(dict.fromkeys(option.taint + holes)))
        if isinstance(option, str):
            return option + "".join(hole for hole in dict.fromkeys(holes) if hole not in option)
        return concatenated((option, holes)) if isinstance(option, Text) else option

    return join([hold(option) for option in options(result)])


def without_secrets(result: Value, kept: str = "") -> Value:
    def cleared(text: str) -> str:
        return SECRET.sub(lambda hole: hole[0] if hole[0] in kept else "", text)

    def clear(option: Value) -> Value:
        if isinstance(option, Api):
            return option._replace(taint=cleared(option.taint))
        if isinstance(option, str | Text) and SECRET.search(taint(option)):
            return reworded(option, lambda text: text and (cleared(text) or UNKNOWN))
        return option

    return join([clear(option) for option in options(result)])
