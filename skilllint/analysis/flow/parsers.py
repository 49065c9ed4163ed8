"""Libraries that parse a command line: what they let through is an argument, unless they check it themselves."""

from collections.abc import Callable

from skilllint.analysis.facts import Channel
from skilllint.analysis.flow.collections import each_of, put
from skilllint.analysis.flow.functions import call_later, closures_in, command_line_argument, key_of
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.spelling import texts
from skilllint.analysis.flow.values import (
    MAYBE,
    REST,
    Api,
    Arguments,
    Closure,
    Native,
    Record,
    Value,
    either,
    elements,
    many,
    marks,
    options,
)
from skilllint.analysis.text import CHECKED, UNKNOWN, is_known

_FLAGS = ("store_true", "store_false", "count", "help", "version")
_CONSTANTS = ("store_const", "append_const")


def argument_parser(m: Machine, arguments: Arguments) -> Value:
    """An `ArgumentParser`. Its groups and subparsers are the parser itself, so they all fill one namespace."""
    declared: dict[str, Value] = {}
    parser = m.state.record({}, "instance")
    for parent in elements((each_of(m, arguments.keywords.get("parents")),)):
        if isinstance(parent, Record) and isinstance(inherited := parent.get("\0declared"), Native):
            namespace = inherited.call(m, Arguments())
            assert isinstance(namespace, Record)
            declared |= {name: namespace.get(name) for name in namespace.cells}

    def declare(name: str, value: Value) -> None:
        declared[name] = either([declared[name], value]) if name in declared else value

    def add_argument(m: Machine, arguments: Arguments) -> Value:
        for name, value in _option(m, arguments):
            declare(name, value)
        return UNKNOWN

    def set_defaults(m: Machine, arguments: Arguments) -> Value:
        for name, value in arguments.keywords.items():
            declare(name, value)
        return None

    def add_subparsers(m: Machine, arguments: Arguments) -> Value:
        for name in texts(arguments.keywords.get("dest")):
            declare(name, CHECKED)
        return parser

    def parse_args(m: Machine, arguments: Arguments) -> Value:
        m.input(Channel.ARGV)
        return m.state.record(dict(declared))

    def parse_known_args(m: Machine, arguments: Arguments) -> Value:
        return m.state.row((parse_args(m, arguments), m.state.row((many(command_line_argument(m, "*", "the rest")),))))

    def stop(m: Machine, arguments: Arguments) -> Value:
        m.jump(m.process.exits, False)
        return None

    methods: dict[str, Callable[[Machine, Arguments], Value]] = {
        "add_argument": add_argument,
        "add_option": add_argument,
        "set_defaults": set_defaults,
        "add_subparsers": add_subparsers,
        "parse_args": parse_args,
        "parse_intermixed_args": parse_args,
        "parse_known_args": parse_known_args,
        "error": stop,
        "exit": stop,
        "\0declared": lambda m, _: m.state.record(dict(declared)),
        REST: lambda m, _: parser,
    }
    for name, method in methods.items():
        parser.cell(name, Native(method))
    return parser


def option_parser(m: Machine, arguments: Arguments) -> Value:
    """optparse differs in giving the operands beside the options."""
    parser = argument_parser(m, arguments)
    assert isinstance(parser, Record)
    put(m, parser, "parse_args", parser.get("parse_known_args"))
    return parser


def _option(m: Machine, arguments: Arguments) -> list[tuple[str, Value]]:
    keywords = arguments.keywords
    flags = [text for value in elements(arguments.positional) for text in texts(value)]
    label = next((flag for flag in flags if flag.startswith("--")), flags[0] if flags else "").partition("/")[0]
    plain = [flag for flag in flags if flag.isidentifier()]
    names = texts(keywords["dest"]) if "dest" in keywords else plain[:1] or [label.lstrip("-").replace("-", "_")]
    name = names[0] if len(names) == 1 and is_known(names[0]) and (len(flags) <= 2 or plain) else REST
    given = command_line_argument(m, "*" if name == REST else name, label if is_known(label) else "an option")
    action = keywords.get("action")
    if action in _FLAGS or keywords.get("is_flag") or isinstance(action, Api) or any("/" in flag for flag in flags):
        return [(name, MAYBE)]
    if action in _CONSTANTS:
        value = keywords.get("const")
    elif keywords.get("choices") is not None:
        value = _chosen(m, keywords["choices"])
    else:
        value = _converted(m, keywords.get("type"), given)
    if keywords.get("nargs") not in (None, "?") or action in ("append", "extend") or keywords.get("multiple"):
        value = m.state.row((many(value),))
    optional = (label.startswith("-") and not keywords.get("required")) or keywords.get("nargs") == "?"
    return [(name, either([value, keywords.get("default")]) if optional or "default" in keywords else value)]


def _chosen(m: Machine, choices: Value) -> Value:
    return either([text if is_known(text) else CHECKED for text in texts(each_of(m, choices))])


def _converted(m: Machine, converter: Value, given: Value) -> Value:
    if converter is None or converter == "string":
        return given
    if isinstance(converter, str):
        return CHECKED
    before = m.state.checks
    value = m.state.settled(m.call(converter, given), m.state.checks)
    m.state.checks, m.state.stopped = before, False
    return either([given if isinstance(option, Api) else option for option in options(value)])


def parsed_argv(m: Machine, arguments: Arguments) -> Value:
    """A parser whose result we don't take apart: any part of it is an argument."""
    m.input(Channel.ARGV, "*")
    return marks(m.process.argv)[:1] or UNKNOWN


def cli_command(m: Machine, arguments: Arguments) -> Value:
    """click's and typer's way to make a function's parameters the command line's, as a decorator or a call."""
    found = [closure for value in elements(arguments.positional) for closure in closures_in(value)]
    for value in elements(arguments.positional):
        if isinstance(value, Record) and value.kind != "data":
            found += [closure for field in value.values() for closure in closures_in(field, 0)]
    for closure in found:
        m.cli_options.setdefault(key_of(closure), {})
        m.acted = True
        call_later(m, closure)
    return found[0] if found else Native(cli_command)


def cli_option(m: Machine, arguments: Arguments) -> Value:
    declared = dict(_option(m, arguments))

    def decorate(m: Machine, arguments: Arguments) -> Value:
        target = arguments.positional[0] if arguments.positional else None
        if isinstance(target, Closure):
            m.cli_options.setdefault(key_of(target), {}).update({name.lower(): v for name, v in declared.items()})
        return target if isinstance(target, Closure) else UNKNOWN

    return Native(decorate)


def cli_choice(m: Machine, arguments: Arguments) -> Value:
    choices = _chosen(m, either(elements(arguments.positional[:1])))
    return Native(lambda m, _: choices)
