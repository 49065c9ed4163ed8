"""The library functions that the analysis works out itself. The catalogue's `model` key names them."""

import shlex
from collections.abc import Callable

from skilllint.analysis.facts import Channel
from skilllint.analysis.flow import ir, parsers
from skilllint.analysis.flow.collections import copy_fields, each_of, items_of, keys_of, put, serialised
from skilllint.analysis.flow.commands import run_command
from skilllint.analysis.flow.functions import call_back, call_later, closures_in
from skilllint.analysis.flow.guards import pattern_test
from skilllint.analysis.flow.library import quoted
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.methods import substituted
from skilllint.analysis.flow.paths import change_folder, name_of, normal, parent_of
from skilllint.analysis.flow.scopes import module_of
from skilllint.analysis.flow.spelling import joined, lines, reworded, texts
from skilllint.analysis.flow.state import truth_of
from skilllint.analysis.flow.values import (
    MAYBE,
    REST,
    Api,
    Arguments,
    Native,
    Pattern,
    Record,
    Row,
    Test,
    Value,
    either,
    elements,
    item_at,
    many,
    options,
    pick,
)
from skilllint.analysis.text import ENVIRONMENT, NUMBER, SKILL_ROOT, UNKNOWN, UNKNOWN_WORDS, is_known

Model = Callable[[Machine, Arguments], Value]
LUCIA = Channel.LUCIA.value


def _at(arguments: Arguments, position: int) -> Value:
    return item_at(arguments.positional, position)


def variable(m: Machine, name: str) -> Value:
    """A variable of the environment."""
    value = m.process.env.get(name, ENVIRONMENT)
    if name == LUCIA and value in m.arguments:
        m.input(Channel.LUCIA)
    return value


def _getenv(m: Machine, arguments: Arguments) -> Value:
    default = _at(arguments, 1) or arguments.keywords.get("default")
    return either([*([default] if default else []), *(variable(m, name) for name in texts(_at(arguments, 0)))])


def _argv(m: Machine, arguments: Arguments) -> Value:
    program = f"{SKILL_ROOT}/{m.process.path}"
    before = (UNKNOWN, program) if m.front_end.apis == "javascript" else (program,)
    if m.frame.source.origin and m.front_end.apis == "javascript":  # `node -e` has no script's name
        before = before[:1]
    return m.state.row((*before, *m.process.argv.items))


def standard_input(m: Machine, arguments: Arguments | None = None) -> Value:
    if m.process.stdin in m.arguments:
        m.input(Channel.STDIN)
    return m.process.stdin


def _exit(m: Machine, arguments: Arguments) -> Value:
    code = _at(arguments, 0)
    m.acted |= not m.branching
    m.jump(m.process.exits, code in (None, 0) if isinstance(code, int | None) or is_known(texts(code)[0]) else MAYBE)
    return None


def _print(m: Machine, arguments: Arguments) -> Value:
    if "file" not in arguments.keywords:
        m.print((*(part for value in elements(arguments.positional) for part in (" ", value)), "\n")[1:])
    return None


def _matching(*, start: bool, end: bool, subject_first: bool = False) -> Model:
    def match(m: Machine, arguments: Arguments) -> Value:
        pattern, subject = _at(arguments, subject_first), _at(arguments, not subject_first)
        return pattern_test(_with_flags(pattern, arguments), subject, start=start, end=end)

    return match


def _with_flags(pattern: Value, arguments: Arguments) -> Value:
    """In multi-line mode the anchors hold for any one line."""
    flags = [
        option for value in (*elements(arguments.positional), *arguments.keywords.values()) for option in options(value)
    ]
    by_line = any(isinstance(flag, Api) and flag.path.upper() in ("M", "MULTILINE") for flag in flags)
    return joined(("(?m)", pattern)) if by_line else pattern


def _json(m: Machine, arguments: Arguments) -> Value:
    def parsed(text: str) -> Value:
        data = text.strip()
        return m.state.record({}) if data in ("{}", "") else data if data in m.arguments else m.derived("json", data)

    return reworded(_at(arguments, 0), parsed)


def _split_words(m: Machine, arguments: Arguments) -> Value:
    def split(text: str) -> Value:
        try:
            words = shlex.split(text)
        except ValueError:
            words = text.split()
        return m.state.row(tuple(many(word) if len(word) == 1 and not word.isascii() else word for word in words))

    return reworded(_at(arguments, 0), split)


def _quote_words(m: Machine, arguments: Arguments) -> Value:
    found = lines(items_of(m, _at(arguments, 0)))
    return either(
        [joined(part for word in line for part in (quoted(m, word.removeprefix(UNKNOWN_WORDS)), " ")) for line in found]
    )


def _import(m: Machine, arguments: Arguments) -> Value:
    return either([m.run(ir.Import(name, m.at)) for name in m.spell(_at(arguments, 0))])


def _getattr(m: Machine, arguments: Arguments) -> Value:
    found = [m.run(ir.Member(ir.Const(_at(arguments, 0)), name, m.at)) for name in _attribute_names(m, arguments)]
    return either([*found, *elements(arguments.positional[2:])])


def _attribute_names(m: Machine, arguments: Arguments) -> list[str]:
    return keys_of(m, _at(arguments, 1))


def _setattr(m: Machine, arguments: Arguments) -> Value:
    for owner in options(_at(arguments, 0)):
        for name in _attribute_names(m, arguments) if isinstance(owner, Record) else ():
            put(m, owner, name, _at(arguments, 2), surely=False)
    return None


def _partial(m: Machine, arguments: Arguments) -> Value:
    def call(m: Machine, more: Arguments) -> Value:
        words = m.state.row((*arguments.positional[1:], *more.positional))
        keywords = [(name, ir.Const(value)) for name, value in {**arguments.keywords, **more.keywords}.items()]
        return m.run(ir.Call(ir.Const(_at(arguments, 0)), [ir.Spread(ir.Const(words))], list(keywords), m.at))

    for closure in closures_in(_at(arguments, 0)):
        call_later(m, closure)
    return Native(call)


def _list(m: Machine, arguments: Arguments) -> Value:
    sources = [value for value in elements(arguments.positional) if not any(closures_in(value, 0))]
    items = tuple(item for source in sources for item in items_of(m, source))
    row = m.state.row(items)
    for value in (*elements(arguments.positional), *arguments.keywords.values()):
        for closure in closures_in(value, 0):
            call_back(m, closure, Arguments((each_of(m, row),)))
    return row


def _element(m: Machine, arguments: Arguments) -> Value:
    """One element of a list, or one of several values: `next`, `max`, `random.choice`."""
    values = elements(arguments.positional)
    one = either([each_of(m, _list(m, Arguments(arguments.positional[:1], arguments.keywords))), *values[1:]])
    return either([one, arguments.keywords.get("default", one)])


def _dict(m: Machine, arguments: Arguments) -> Value:
    record = m.state.record({})
    for source in elements(arguments.positional):
        if any(closures_in(source, 0)) or (isinstance(source, Api) and source.module == "builtins"):
            put(m, record, REST, m.call(source))  # a defaultdict's factory
        else:
            copy_fields(m, record, source)
    for name, value in arguments.keywords.items():
        put(m, record, name, value)
    return record


def _assign(m: Machine, arguments: Arguments) -> Value:
    for target in options(_at(arguments, 0)):
        for source in elements(arguments.positional[1:]) if isinstance(target, Record) else ():
            copy_fields(m, target, source)
    return _at(arguments, 0)


def _method(name: str) -> Model:
    return lambda m, arguments: m.run(ir.Call(ir.Member(ir.Const(_at(arguments, 0)), name, m.at), [], [], m.at))


def _zip(m: Machine, arguments: Arguments) -> Value:
    return m.state.row((many(m.state.row(tuple(each_of(m, value) for value in elements(arguments.positional)))),))


def _all(m: Machine, arguments: Arguments) -> Value:
    """What holds of each element when `all` is true holds of the whole list."""
    return Test(m.arguments.of_all(truth_of(each_of(m, _at(arguments, 0))).true or {}), {})


def _any(m: Machine, arguments: Arguments) -> Value:
    test = truth_of(each_of(m, _at(arguments, 0)))
    return Test(test.true or {}, m.arguments.of_all(test.false or {}))


def _promise(m: Machine, arguments: Arguments) -> Value:
    settled: list[Value] = []

    def resolve(m: Machine, arguments: Arguments) -> Value:
        settled.append(m.state.settled(_at(arguments, 0), m.state.checks))
        return None

    for closure in closures_in(_at(arguments, 0), 0):
        call_back(m, closure, Arguments((Native(resolve), Native(lambda m, _: None))))
    return either(settled or [UNKNOWN])


def _super(m: Machine, arguments: Arguments) -> Value:
    frame = m.frame
    if frame.closure is None or frame.closure.owner is None:
        return UNKNOWN
    above = Record("super", m.state.clock, frame.closure.owner.parents)
    above.cell("\0self", frame.closure.receiver)
    return above


def _process_info(m: Machine, arguments: Arguments) -> Value:
    """C#'s Process and ProcessStartInfo are records that `Start` reads."""
    fields = {"FileName": _at(arguments, 0), "Arguments": _at(arguments, 1), "ArgumentList": m.state.row(())}
    info = m.state.record({**fields, **arguments.keywords}, "instance")
    info.cell("StartInfo", info)
    info.cell("Start", Native(lambda m, _: _start_process(m, Arguments((info.get("StartInfo"),)))))
    info.parents = (Api("Process"),)
    return info


def _start_process(m: Machine, arguments: Arguments) -> Value:
    info = _at(arguments, 0)
    if not any(isinstance(option, Record) for option in options(info)):
        info = _process_info(m, arguments)
    given = pick(info, "Arguments")
    words = given if isinstance(given, Row) else _split_words(m, Arguments((given,)))
    run_command(m, (pick(info, "FileName"), *items_of(m, words), *items_of(m, pick(info, "ArgumentList"))), UNKNOWN)
    return Api("Process")


def _chdir(m: Machine, arguments: Arguments) -> Value:
    change_folder(m, _at(arguments, 0))
    return None


def _search_path(m: Machine, arguments: Arguments) -> Value:
    folders = [normal(text) for text in texts(_at(arguments, -1))]
    m.search_path += [folder[2:] for folder in folders if folder.startswith(SKILL_ROOT) and is_known(folder[1:])]
    return None


def _truth(m: Machine, arguments: Arguments) -> Value:
    test = truth_of(_at(arguments, 0))
    return Test(test.true or {}, test.false or {})


# Read as attributes, these are values. Called, as `input()` is, they give the same.
VALUES: dict[str, Model] = {
    "argv": _argv,
    "user-argv": lambda m, _: m.state.row(m.process.argv.items),
    "stdin": standard_input,
    "arguments": lambda m, _: variable(m, LUCIA),
    "environment": lambda m, _: Record("environment", m.state.clock),
    "executable": lambda m, _: "node" if m.front_end.apis == "javascript" else "python3",
}
MODELS: dict[str, Model] = {
    **VALUES,
    "all": _all,
    "any": _any,
    "argparse": parsers.argument_parser,
    "assign": _assign,
    "basename": lambda m, arguments: name_of(m, _at(arguments, 0)),
    "chdir": _chdir,
    "cli-choice": parsers.cli_choice,
    "cli-command": parsers.cli_command,
    "cli-option": parsers.cli_option,
    "dict": _dict,
    "dirname": lambda m, arguments: parent_of(m, _at(arguments, 0)),
    "element": _element,
    "enumerate": lambda m, arguments: m.state.row((many(m.state.row((NUMBER, each_of(m, _at(arguments, 0))))),)),
    "exit": _exit,
    "fullmatch": _matching(start=True, end=True),
    "getattr": _getattr,
    "getenv": _getenv,
    "globals": lambda m, _: module_of(m.frame.scope),
    "import": _import,
    "items": _method("items"),
    "json": _json,
    "keys": _method("keys"),
    "list": _list,
    "match": _matching(start=True, end=False),
    "optparse": parsers.option_parser,
    "parsed-argv": parsers.parsed_argv,
    "partial": _partial,
    "print": _print,
    "process-info": _process_info,
    "process-start": _start_process,
    "promise": _promise,
    "quote-words": _quote_words,
    "regex": lambda m, arguments: reworded(_with_flags(_at(arguments, 0), arguments), Pattern),
    "regex-test": _matching(start=False, end=False, subject_first=True),
    "search": _matching(start=False, end=False),
    "search-path": _search_path,
    "serialise": lambda m, arguments: serialised(_at(arguments, 0)),
    "setattr": _setattr,
    "split-words": _split_words,
    "substitute": lambda m, arguments: substituted(m, *(_at(arguments, index) for index in range(3))),
    "super": _super,
    "truth": _truth,
    "values": _method("values"),
    "zip": _zip,
}
