"""argparse, optparse and click: what they let through is an argument, unless they check it themselves."""

from collections.abc import Callable, Mapping
from functools import partial

from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.values import (
    MAYBE,
    REST,
    Api,
    Arguments,
    Closure,
    Native,
    Record,
    Value,
    elements,
    join,
    options,
    pick,
)
from skilllint.engine.interpreter.models.command_lines import binder_of
from skilllint.engine.machine.command_line import command_line_argument
from skilllint.engine.machine.contents import each_of, items_of, list_of, put
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import Channel
from skilllint.model.holes import CHECKED, NUMBER, UNKNOWN, is_known

_DECLARED = "\0declared"
_FLAGS = ("store_true", "store_false", "count", "help", "version")
_CONSTANTS = ("store_const", "append_const")


def argument_parser(m: Machine, arguments: Arguments) -> Record:
    """An `ArgumentParser`. Its groups and subparsers are the parser itself, so they all fill one namespace."""
    parser, declared = m.state.record({}, "instance"), m.state.record({})

    def declare(values: Mapping[str, Value]) -> Value:
        # Set past the trail, since it holds on every path.
        for name, value in values.items():
            declared.cell(name, value).held = join([declared.get(name), value])
        return parser

    def parse_args(m: Machine, arguments: Arguments) -> Value:
        m.input(Channel.ARGV)
        return m.state.record(declared.fields())

    def parse_known_args(m: Machine, arguments: Arguments) -> Value:
        return m.state.new_list((parse_args(m, arguments), list_of(m, command_line_argument(m, "*", "the rest"))))

    def stop(m: Machine, arguments: Arguments) -> Value:
        m.jump(m.process.exits, False)
        return None

    methods: dict[str, Callable[[Machine, Arguments], Value]] = {
        "add_argument add_option": lambda m, given: declare(_option(m, given)),
        "set_defaults": lambda m, given: declare(given.keywords),
        "add_subparsers": lambda m, given: declare(dict.fromkeys(texts(given.keywords.get("dest")), CHECKED)),
        "parse_args parse_intermixed_args": parse_args,
        "parse_known_args": parse_known_args,
        "error exit": stop,
        REST: lambda m, given: declare(_inherited(m, given)),
    }
    for names, method in methods.items():
        for name in names.split():
            parser.cell(name, Native(partial(method, m)))
    parser.cell(_DECLARED, declared)
    declare(_inherited(m, arguments))
    return parser


def _inherited(m: Machine, arguments: Arguments) -> dict[str, Value]:
    """The options of the parsers that a new one is given as `parents`."""
    found: dict[str, Value] = {}
    for parent in elements(items_of(m, arguments.keywords.get("parents"))):
        if isinstance(declared := pick(parent, _DECLARED), Record):
            found |= declared.fields()
    return found


def option_parser(m: Machine, arguments: Arguments) -> Value:
    """optparse differs in giving the operands beside the options."""
    parser = argument_parser(m, arguments)
    put(m, parser, "parse_args", parser.get("parse_known_args"))
    return parser


def _option(m: Machine, arguments: Arguments) -> dict[str, Value]:
    """The name that one declared option gets, and what it may hold."""
    keywords = arguments.keywords
    flags = [text for value in elements(arguments.positional) for text in texts(value)]
    label = next((flag for flag in flags if flag.startswith("--")), flags[0] if flags else "").partition("/")[0]
    name = _name_of_option(flags, label, keywords)
    given = command_line_argument(m, "*" if name == REST else name, label if is_known(label) else "an option")
    action = keywords.get("action")
    is_pair = any("/" in flag for flag in flags)  # click's `--shout/--no-shout`
    if action in _FLAGS or isinstance(action, Api) or keywords.get("is_flag") or is_pair:
        return {name: MAYBE}
    if action in _CONSTANTS:
        value = keywords.get("const")
    elif keywords.get("choices") is not None:
        value = _chosen(m, keywords["choices"])
    else:
        value = _converted(m, keywords.get("type"), given)
    if keywords.get("nargs") == "?" and keywords.get("const") is not None:
        value = join([value, keywords["const"]])
    if keywords.get("nargs") not in (None, "?") or action in ("append", "extend") or keywords.get("multiple"):
        value = list_of(m, value)
    optional = (label.startswith("-") and not keywords.get("required")) or keywords.get("nargs") == "?"
    return {name: join([value, keywords.get("default")]) if optional or "default" in keywords else value}


def _name_of_option(flags: list[str], label: str, keywords: Mapping[str, Value]) -> str:
    """REST if it isn't known, as when a loop declares several options."""
    plain = [flag for flag in flags if flag.isidentifier()]
    names = texts(keywords["dest"]) if "dest" in keywords else plain[:1] or [label.lstrip("-").replace("-", "_")]
    return names[0] if len(names) == 1 and is_known(names[0]) and (len(flags) <= 2 or plain) else REST


def _chosen(m: Machine, choices: Value) -> Value:
    return join([text if is_known(text) else CHECKED for text in texts(each_of(m, choices))])


def _converted(m: Machine, converter: Value, given: Value) -> Value:
    """What `type=` makes of an argument. Its checks go into the value, since the option may not be given."""
    if converter is None or converter == "string":
        return given
    if isinstance(converter, str):
        return CHECKED
    before = m.state.checks
    value = m.state.settled(m.call(converter, given), m.state.checks)
    m.state.checks, m.state.stopped = before, False
    return join([given if isinstance(option, Api) else option for option in options(value)])


def cli_option(m: Machine, arguments: Arguments) -> Value:
    default = arguments.keywords.get("default")
    if isinstance(default, int) or default == NUMBER:  # click takes the type from it
        arguments = Arguments(arguments.positional, {"type": "int", **arguments.keywords})
    declared = {name.lower(): value for name, value in _option(m, arguments).items()}

    def decorate(m: Machine, arguments: Arguments) -> Value:
        target = arguments.at(0)
        if isinstance(target, Closure):
            binder_of(m, target).declared.update(declared)
        return target if isinstance(target, Closure) else UNKNOWN

    return Native(partial(decorate, m))


def cli_choice(m: Machine, arguments: Arguments) -> Value:
    choices = _chosen(m, arguments.at(0))
    return Native(lambda _: choices)
