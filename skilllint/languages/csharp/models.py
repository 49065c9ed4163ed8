"""The classes of .NET whose objects are built up step by step, and so need more than an entry in the catalogue."""

from skilllint.engine.domain.values import Api, Arguments, List, Native, Record, Value, elements, options, pick
from skilllint.engine.effects.commands import run_command
from skilllint.engine.effects.launching import split_words
from skilllint.engine.effects.matching import same_text
from skilllint.engine.effects.programs import isolated
from skilllint.engine.interpreter.models.formatting import formatted, with_separator
from skilllint.engine.interpreter.models.methods import substituted
from skilllint.engine.machine.contents import extend, items_of
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import UNKNOWN

_PROCESS = Api("Process", called=True)


def process_info(m: Machine, arguments: Arguments) -> Value:
    """A `Process` or `ProcessStartInfo`: the fields that `Start` reads. Unless it is given one, it is its own info."""
    fields = {"FileName": arguments.at(0), "Arguments": arguments.at(1), "ArgumentList": m.state.new_list(())}
    info = m.state.record({**fields, **arguments.keywords}, "instance")
    info.cell("StartInfo", info)
    info.cell("Start", Native(lambda _: start_process(m, Arguments((info.get("StartInfo"),)))))
    info.parents = (_PROCESS,)
    return info


def start_process(m: Machine, arguments: Arguments) -> Value:
    info = arguments.at(0)
    if not any(isinstance(option, Record) for option in options(info)):
        info = process_info(m, arguments)
    given = pick(info, "Arguments")
    words = given if isinstance(given, List) else split_words(m, given)
    line = (pick(info, "FileName") or UNKNOWN, *items_of(m, words), *items_of(m, pick(info, "ArgumentList")))
    isolated(m, lambda: run_command(m, line, UNKNOWN), capture=True)
    return _PROCESS


def string_builder(m: Machine, arguments: Arguments) -> Value:
    pieces = m.state.new_list(tuple(value for value in elements(arguments.positional) if not isinstance(value, int)))
    builder = m.state.record({"pieces": pieces})

    def add(*more: Value) -> Value:
        extend(m, pieces, more)
        return builder

    builder.cell("Append", Native(lambda given: add(given.at(0))))
    builder.cell("AppendLine", Native(lambda given: add(given.at(0), "\n")))
    builder.cell("AppendFormat", Native(lambda given: add(format_string(m, given))))
    builder.cell("AppendJoin", Native(lambda given: add(join_strings(m, given))))
    builder.cell("Insert", Native(lambda given: add(given.at(1))))
    builder.cell("ToString", Native(lambda _: with_separator(m, "", items_of(m, pieces))))
    return builder


def equals(m: Machine, arguments: Arguments) -> Value:
    return same_text(m, arguments.at(0), arguments.at(1))


def replace_matches(m: Machine, arguments: Arguments) -> Value:
    return substituted(m, arguments.at(1), arguments.at(2), arguments.at(0))


def format_string(m: Machine, arguments: Arguments) -> Value:
    return formatted(m, arguments.at(0), Arguments(arguments.positional[1:]))


def join_strings(m: Machine, arguments: Arguments) -> Value:
    """The strings come as one list, or one by one."""
    given = arguments.positional[1:]
    return with_separator(m, arguments.at(0), items_of(m, arguments.at(1)) if len(given) == 1 else given)
