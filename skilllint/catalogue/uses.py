"""Gives a command's options and operands their roles."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

from skilllint.catalogue.entries import Slot
from skilllint.catalogue.match import Use, Variables
from skilllint.catalogue.roles import ACTING_ROLES, CHANGING_ROLES, CODE_ROLES, NO_ROLE
from skilllint.catalogue.words import Option
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import HOLE, NUMBER, SCRATCH, SKILL_ROOT, UNKNOWN_WORDS
from skilllint.model.regexes import regex

_HOST_SETTING = regex(r"(?:^|[\s;])(?:host|hostaddr|server)\s*=\s*'?([^\s;']+)", re.IGNORECASE)
_HOST_AND_PATH = regex(r"(?![A-Za-z]:\\)((?:[^/:@]+@)?(?:\[[^\]]+\]|[^/:]+)):(?!:)")
_AMOUNT = regex(r"\d{1,7}")  # a larger number may be an IPv4 address outside 0.0.0.0/8
_LOGIN = regex(r"[^:,%]*[:,%](.+)", re.DOTALL)


def option_uses(options: Sequence[Option], roles: Mapping[str, tuple[str, ...]], hooks: str) -> Iterator[Use]:
    for name, value, at, nth, _ in options:
        for role in roles.get(name, ())[nth : nth + 1]:
            if value is not None and role != NO_ROLE:
                use = Use(role, value, at, name)
                yield _as_hook(use, hooks) if role == "setting" else use


def variable_uses(variables: Variables, roles: Mapping[str, str], hooks: str) -> Iterator[Use]:
    for name, value in variables:
        role = next((role for glob, role in roles.items() if fnmatchcase(name, glob)), NO_ROLE)
        if role != NO_ROLE:
            use = Use(role, value, option=name)
            yield _as_hook(use, hooks) if role == "setting" else use


def narrowed(use: Use) -> Use:
    """An `address` or a `login` holds something of interest only in some of its forms."""
    if use.role == "login" and (login := _LOGIN.fullmatch(use.value)):
        return use._replace(role="password", value=login[1])
    if use.role != "address":
        return use
    if "://" in use.value:
        return use._replace(role="url")
    if host := _HOST_SETTING.search(use.value) or _HOST_AND_PATH.match(use.value):
        return use._replace(role="host", value=host[1])
    is_anything = HOLE.fullmatch(use.value.removeprefix(UNKNOWN_WORDS)) and use.value not in (
        NUMBER,
        SCRATCH,
        SKILL_ROOT,
    )
    return use._replace(role="url") if is_anything else use


def with_possible_values(uses: Sequence[Use], indexes: Container[int]) -> tuple[Use, ...]:
    """Marks the addresses among the words that follow an unlisted option. A line's only URL or login is its own."""
    addresses = [use for use in uses if use.role in ("url", "host")]
    doubted = [
        use for use in addresses if use.index in indexes and (addresses[1:] or not re.search("://|@", use.value))
    ]
    has_other = len(doubted) < len(addresses)
    kept = (use for use in uses if not (has_other and use in doubted and _AMOUNT.fullmatch(use.value)))
    return tuple(use._replace(may_be_value=True) if use in doubted else use for use in kept)


def _as_hook(setting: Use, hooks: str) -> Use:
    """The value of a setting such as `core.pager=less` is a command line. So may be one whose name isn't known."""
    name, _, value = setting.value.partition("=")
    if HOLE.match(name):
        return setting._replace(role="code")
    if any(fnmatchcase(name.lower(), hook) for hook in hooks.lower().split()):
        return setting._replace(role="shell", value=value.removeprefix("!"))
    return setting


def operand_uses(slots: Sequence[Slot], operands: list[int], words: Sequence[str]) -> Iterator[Use]:
    """A slot for many operands leaves one for each slot after it. A command or code takes the words that are left."""
    left = operands
    for number, (role, many, default) in enumerate(slots, 1):
        count = max(len(left) - (len(slots) - number), 0) if many else 1
        taken, left = left[:count], left[count:]
        if not taken:
            if default:
                yield Use(role, default)
        elif role == "command":
            yield Use(role, words[taken[0]], taken[0], words=tuple(words[at] for at in taken + left))
        elif role in CODE_ROLES and many:
            yield Use(role, " ".join(words[at] for at in taken).replace(UNKNOWN_WORDS, ""), taken[0])
        elif role in CODE_ROLES and number == len(slots):
            yield Use(role, words[taken[0]], taken[0], words=tuple(words[at] for at in left))
        elif role != NO_ROLE:
            for at in taken:
                yield Use(role, words[at], at)


def may_reach_acting_slot(slots: Sequence[Slot], operands: Sequence[str]) -> bool:
    """In `uniq "$@"` the words may reach as far as the output file."""
    return UNKNOWN_WORDS in "".join(operands) and any(slot.role in ACTING_ROLES for slot in slots[len(operands) :])


def in_folder(use: Use, folder: Use | None) -> Use:
    """A relative path that changes lies in the folder that an option such as `tar -C` names."""
    if not folder or use.role not in CHANGING_ROLES or use.value.startswith(("/", "~")) or HOLE.match(use.value):
        return use
    return use._replace(value=folder.value if use.value == "." else f"{folder.value}/{use.value}")
