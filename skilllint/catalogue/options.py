"""Decides whether a line's options are all accounted for, and which of them a later word takes back.

An entry is *closed*: an option that it doesn't list may do anything. So may a word that isn't known and could be one.
Only `flags = "*"` says that there is no such option, and only an owner's own entry is open without saying so.
"""

from collections.abc import Iterator, Sequence

from skilllint.catalogue.entries import CommandEntry
from skilllint.catalogue.words import Level, Option
from skilllint.model.holes import NUMBER, is_known

_OFF = ("false", "f", "0", "no", "n", "off", "none")  # as in `--dry-run=none`


def unlisted_options(levels: Sequence[Level]) -> Iterator[str]:
    """The options that no entry on the line accounts for, as they were written."""
    if levels[-1].entry.is_open:
        return
    for depth, level in enumerate(levels):
        if level.entry.lists_all:
            continue
        for option in level.options:
            name = option.abbreviation or option.name
            if (name not in level.entry.named or NUMBER in name) and _is_unlisted(name, option, levels, depth):
                yield name
            if level.entry.options.get(name) == ("command",):  # the words after `fd -x` are the inner command's
                break


def _is_unlisted(name: str, option: Option, levels: Sequence[Level], depth: int) -> bool:
    entry = levels[depth].entry
    # A subcommand's flag may come before it. Its other options may not: their values would be misread.
    inner = [] if "ordered" in entry.syntax else [each.entry for each in levels[depth + 1 :]]
    is_listed = entry.lists(name.replace(NUMBER, "0")) or any(name in each.flags or name in each.dry for each in inner)
    asks = name in entry.help and option.value is None
    return is_known(name.replace(NUMBER, "")) and not (is_listed or asks)


def may_hide_option(levels: Sequence[Level]) -> bool:
    """Whether a word that isn't known may be an option that isn't listed."""
    for level in levels:
        if level.unknown_options and not level.entry.lists_all:
            return not levels[-1].entry.is_open
    return False


def in_force(options: Sequence[Option], entry: CommandEntry) -> list[Option]:
    """The options without those that are switched off: by `=false`, by a later `--no-NAME`, or by a later `=false`."""
    kept: list[Option] = []
    for option in options:
        if option.name.startswith("--no-"):
            kept = [each for each in kept if each.name != f"--{option.name.removeprefix('--no-')}"]
        if option.name not in entry.options and option.name not in entry.environment and _may_be_off(option):
            kept = [each for each in kept if each.name != option.name]
        else:
            kept.append(option)
    return kept


def _may_be_off(option: Option) -> bool:
    return option.value is not None and (option.value.lower() in _OFF or not is_known(option.value))


def is_dry_run(levels: Sequence[Level], words: Sequence[str]) -> bool:
    """The options that ask for a dry run are spellings of one switch, so the last word on any of them holds."""
    dry, is_dry = levels[-1].entry.dry, False
    for option in [option for level in levels for option in level.options] if dry else ():
        if option.name in dry:
            is_dry = not _may_be_off(option) and "".join(words[option.at + 1 : option.at + 2]).lower() != "false"
        elif option.name.startswith("--no-") and any(name.startswith(f"--{option.name[5:]}") for name in dry):
            is_dry = False
    return is_dry
