"""Whether an unquoted value is proved to be one word, so that quotes would change nothing for ordinary arguments.

An ordinary argument has no blank and no pattern in it. A value made only of such arguments, and of fixed text with
neither, is one word or else empty. Anything that the script computes, joins or takes from the environment may be a
list that it wants split. The answer is given each time that the expansion is run, and the weakest one counts.
"""

from skilllint.engine.domain.reshaping import ONE_WAY
from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.values import Item, Items, Stretch, Value
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import find
from skilllint.model.facts import Channel, Quoting
from skilllint.model.holes import ENVIRONMENT, HOLE, NUMBER, SCRATCH, SKILL_ROOT
from skilllint.model.regexes import regex

_SPLITS_OR_GLOBS = regex(r"[\s*?[]|[@+!]\(")
_TAKES_ONE = regex(r"\d+|\?[-+\d]+|\*|=.*")  # the steps that pick an argument from the command line
_FOLDER = regex(f"^{ENVIRONMENT}(?=/)")  # as in `$HOME/`


def has_own_separators(m: Machine) -> bool:
    separators = find(m, "IFS")
    return separators is not None and any(text.strip() not in ("", ENVIRONMENT) for text in texts(separators.value))


def of_value(m: Machine, value: Value) -> Quoting:
    if has_own_separators(m):
        return Quoting.UNPROVED
    return max(_of_text(m, text) for text in texts(value))


def of_list(m: Machine, items: Items) -> Quoting:
    """In quotes an empty element would stay, so each must be a whole word."""
    return Quoting.WHOLE if all(_is_whole(m, item) for item in items) else Quoting.UNPROVED


def _is_whole(m: Machine, item: Item) -> bool:
    if not isinstance(item, Stretch):
        return of_value(m, item) is Quoting.WHOLE
    inner = (element for option in item.options for element in option)
    return bool(item.first) or all(_is_command_line(m, element) or _is_whole(m, element) for element in inner)


def _is_command_line(m: Machine, item: Item) -> bool:
    if not (isinstance(item, str) and item in m.arguments):
        return False
    return m.arguments[item].whole and m.arguments[item].channel is Channel.ARGV and item not in m.found.joined


def _of_text(m: Machine, text: str) -> Quoting:
    if _SPLITS_OR_GLOBS.search(text):
        return Quoting.UNPROVED
    holes = HOLE.findall(_FOLDER.sub("", text))
    return max((_of_hole(m, hole) for hole in holes), default=Quoting.WHOLE if text else Quoting.OPTIONAL)


def _of_hole(m: Machine, hole: str) -> Quoting:
    if hole not in m.arguments:
        return Quoting.WHOLE if hole in (NUMBER, SCRATCH, SKILL_ROOT) else Quoting.UNPROVED
    argument = m.arguments[hole]
    steps = [taken.step for each in argument.lineage[1:] if (taken := m.arguments[each]).reshape is not ONE_WAY]
    if argument.channel is not Channel.ARGV:
        return Quoting.FIELD if len(steps) == 1 and steps[0].startswith(".") else Quoting.UNPROVED
    if not steps or not all(map(_TAKES_ONE.fullmatch, steps)):
        return Quoting.UNPROVED
    if steps[0].isdecimal():
        return Quoting.UNPROVED if "*" in steps else Quoting.WHOLE
    return Quoting.WHOLE if m.found.joined.isdisjoint(argument.lineage) else Quoting.UNPROVED
