"""Sorts a command's words into subcommands, options and operands, as the command itself would."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.entries import CommandEntry
from skilllint.catalogue.roles import LINE_STARTING_ROLES
from skilllint.model.holes import HOLE, NUMBER, UNKNOWN_WORDS, is_known

_HELP = CommandEntry()
_ASSIGNMENT = re.compile(rf"(?:\w|{HOLE.pattern})+=")


class Option(NamedTuple):
    name: str
    value: str | None
    at: int  # the index of the word that holds the value
    nth: int = 0  # for an option that takes several values


@dataclass
class Level:
    """The words that belong to a command, or to one of its subcommands."""

    entry: CommandEntry
    path: list[str]  # its name, and any groups that follow the name
    options: list[Option] = field(default_factory=list)
    operands: list[int] = field(default_factory=list)
    unknown_options: bool = False  # a word may be any option
    is_lost: bool = False  # the last word of `path` is no subcommand that we know, so the rest was not read

    @property
    def has_unknown_subcommand(self) -> bool:
        return self.is_lost or ("groups" in self.entry.syntax and len(self.path) > 1)

    @property
    def asks_for_help(self) -> bool:
        asking = [option.name in self.entry.help for option in self.options]
        return self.entry is _HELP or (bool(asking) and all(asking) and not self.operands and not self.is_lost)


def split_levels(name: str, entry: CommandEntry, words: Sequence[str], catalogue: Catalogue) -> list[Level]:
    levels = [Level(entry, [name])]
    at = _read_bundle(levels[0], words) if "bundled" in entry.syntax else 1
    options_ended = False
    while at < len(words) and not levels[-1].is_lost:
        level, word = levels[-1], words[at]
        if word == "--" and not options_ended:
            options_ended, at = True, at + 1
        elif not options_ended and _is_option(level.entry, word):
            at = _read_option(level, words, at)
            last = level.options[-1]
            role = level.entry.options.get(last.name, ("",))[:1]
            if role == ("module",) and (module := level.entry.subcommand(last.value or "", catalogue)):
                level.options.pop()
                levels.append(Level(module, [last.name, last.value or ""]))
            elif role in (("module",), (level.entry.settings.get("language"),)):
                options_ended = True
        elif ("assignments" in level.entry.syntax and not level.operands and _ASSIGNMENT.match(word)) or (
            _expects_subcommand(level) and _descend(levels, words[at:], catalogue)
        ):
            at += 1
        else:
            starts_line = _role_of_next_operand(level) in LINE_STARTING_ROLES
            level.unknown_options |= UNKNOWN_WORDS in word and not options_ended and not starts_line
            options_ended |= starts_line or ("ordered" in level.entry.syntax and not level.entry.subcommands)
            level.operands.append(at)
            at += 1
    return levels


def _role_of_next_operand(level: Level) -> str:
    slots, count = level.entry.slots, len(level.operands)
    return slots[count].role if count < len(slots) and not any(slot.many for slot in slots[:count]) else ""


def _expects_subcommand(level: Level) -> bool:
    entry = level.entry
    if not entry.subcommands or ("module",) in entry.options.values():
        return False
    if any(slot.role == "subcommand" for slot in entry.slots):
        return _role_of_next_operand(level) == "subcommand"
    return not level.operands


def _descend(levels: list[Level], rest: Sequence[str], catalogue: Catalogue) -> bool:
    """Take the first of these words as a subcommand or a group of them. False if it is an operand after all."""
    level, word = levels[-1], rest[0]
    entry, role = level.entry, _role_of_next_operand(level)
    is_blank = HOLE.fullmatch(word.removeprefix(UNKNOWN_WORDS)) and role not in LINE_STARTING_ROLES
    if is_known(word) and (child := entry.subcommand(word, catalogue)):
        levels.append(Level(child, [word]))
    elif word == "help" or (word == "version" and all(later.startswith("-") for later in rest[1:])):
        levels.append(Level(_HELP, [word]))
    elif entry.slots and role != "subcommand" and not is_blank:
        return False
    else:
        level.path.append(word)
        level.is_lost = "groups" not in entry.syntax or not is_known(word)
    return True


def _is_option(entry: CommandEntry, word: str) -> bool:
    """A listed option need not start with a dash (`of=a`), and a subcommand may (`firewall-cmd --reload`)."""
    name, equals, _ = word.partition("=")
    if not word.startswith("-"):
        return name + equals in entry.options or word in entry.attached
    is_listed = name in entry.options or name in entry.attached or name in entry.help
    return is_listed or (word != "-" and entry.spelling(word) is None)


def _read_option(level: Level, words: Sequence[str], at: int) -> int:
    """Read the option, or cluster of options, in `words[at]`. Returns the index of the next word to read."""
    entry, word = level.entry, words[at]
    name, equals, value = word.partition("=")
    if not word.startswith("-"):
        return _read_values(level, name + equals, value if equals else None, words, at)
    if word.startswith("--") or "long" in entry.syntax or (len(name) > 2 and name in entry.options):
        level.unknown_options |= not is_known(name.replace(NUMBER, ""))
        return _read_values(level, _full_name(entry, name), value if equals else None, words, at)
    for end, letter in enumerate(word[1:], 2):
        name, rest = f"-{letter}", word[end:]
        level.unknown_options |= letter != NUMBER and not is_known(letter)
        if entry.options.get(name) or name in entry.attached:
            return _read_values(level, name, rest.removeprefix("=") if rest else None, words, at)
        level.options.append(Option(name, None, at))
    return at + 1


def _read_values(level: Level, name: str, attached: str | None, words: Sequence[str], at: int) -> int:
    roles = level.entry.options.get(name, ())
    is_left_out = roles == ("count",) and "".join(words[at + 1 : at + 2]).startswith("--")  # `journalctl -n --rotate`
    wanted = 0 if name in level.entry.attached or is_left_out else len(roles)
    values = [] if attached is None else [(attached, at)]
    while len(values) < wanted and at + 1 < len(words):
        at += 1
        values.append((words[at], at))
    level.unknown_options |= any(UNKNOWN_WORDS in value for value, _ in values)
    level.options += [Option(name, *value, nth) for nth, value in enumerate(values)] or [Option(name, None, at)]
    return at + 1


def _full_name(entry: CommandEntry, name: str) -> str:
    """The spelling that the entry uses: GNU tools take any unique start of a name, and Go tools one dash or two."""
    if name in entry.options:
        return name
    if "long" in entry.syntax:
        return name[1:] if name.startswith("--") and name[1:] in _names(entry) else name
    if "abbreviated" in entry.syntax and name not in _names(entry):
        return min((known for known in _names(entry) if known.startswith(name)), key=len, default=name)
    return name


def _names(entry: CommandEntry) -> list[str]:
    tested = (test.subject for clause in entry.clauses for condition in clause.conditions for test in condition.tests)
    return [*entry.options, *entry.attached, *entry.dry, *tested]


def _read_bundle(level: Level, words: Sequence[str]) -> int:
    """Read options written as `tar xzf FILE`, whose values follow in the order of the letters."""
    if len(words) < 2 or words[1].startswith("-"):
        return 1
    level.unknown_options = not is_known(words[1])
    at = 2
    for letter in words[1]:
        at = _read_values(level, f"-{letter}", None, words, at - 1)
    return at
