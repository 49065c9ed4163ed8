"""The library functions that the analysis works out itself. The catalogue's `model` key names them."""

from collections.abc import Callable

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.domain.guards import checks_on, pattern_test
from skilllint.engine.domain.spelling import joined, lines, reworded, texts
from skilllint.engine.domain.state import truth_of
from skilllint.engine.domain.values import (
    MAYBE,
    NO_CHECKS,
    Api,
    Arguments,
    Native,
    Pattern,
    Record,
    Test,
    Value,
    either,
    elements,
    options,
)
from skilllint.engine.effects.launching import interpreter, split_words
from skilllint.engine.effects.library import quoted, under_base
from skilllint.engine.effects.paths import change_folder, name_of, normal, parent_of
from skilllint.engine.interpreter.callbacks import bound_method, invoke, is_function
from skilllint.engine.interpreter.contents import each_of, items_of, keys_of, put, serialised
from skilllint.engine.interpreter.functions import call_back, call_later, closures_in
from skilllint.engine.interpreter.machine import Machine
from skilllint.engine.interpreter.scopes import module_of
from skilllint.engine.models import collections as containers
from skilllint.engine.models import dotnet, parsers
from skilllint.engine.models.methods import OPENED, substituted
from skilllint.model.facts import Channel
from skilllint.model.holes import ARGUMENT, CHECKED, ENVIRONMENT, SKILL_ROOT, UNKNOWN, UNKNOWN_WORDS, is_known

Model = Callable[[Machine, Arguments], Value]
LUCIA = Channel.VARIABLE.value


def variable(m: Machine, name: str) -> Value:
    """A variable of the environment."""
    value = m.process.env.get(name, ENVIRONMENT)
    if name == LUCIA and value in m.arguments:
        m.input(Channel.VARIABLE)
    return value


def _getenv(m: Machine, arguments: Arguments) -> Value:
    found = [variable(m, name) for name in texts(arguments.at(0))]
    default = arguments.at(1) or arguments.keywords.get("default")
    return either([default, *found] if default else found)


def _argv(m: Machine, arguments: Arguments) -> Value:
    program = f"{SKILL_ROOT}/{m.process.path}"
    before = [program]
    if m.front_end.apis == "javascript":
        before = [UNKNOWN] if m.frame.source.origin else [UNKNOWN, program]  # `node -e` has no script's name
    return m.state.row((*before, *m.process.argv.items))


def _standard_input(m: Machine, arguments: Arguments) -> Value:
    if m.process.stdin in m.arguments:
        m.input(Channel.STDIN)
    return m.process.stdin


def _exit(m: Machine, arguments: Arguments) -> Value:
    code = arguments.at(0)
    m.acted |= not m.branching
    is_sure = isinstance(code, int | None) or is_known(texts(code)[0])
    m.jump(m.process.exits, code in (None, 0) if is_sure else MAYBE)
    return None


def _print(m: Machine, arguments: Arguments) -> Value:
    if "file" not in arguments.keywords:
        spaced = [part for value in elements(arguments.positional) for part in (" ", value)]
        m.print((*spaced[1:], "\n"))
    return None


def _matching(*, start: bool, end: bool, subject_first: bool = False) -> Model:
    def match(m: Machine, arguments: Arguments) -> Value:
        pattern, subject = arguments.at(0), arguments.at(1)
        if subject_first:
            pattern, subject = subject, pattern
        return pattern_test(_with_flags(pattern, arguments), subject, start=start, end=end)

    return match


def _with_flags(pattern: Value, arguments: Arguments) -> Value:
    """In multi-line mode the anchors hold for any one line."""
    flags = options(either([*elements(arguments.positional), *arguments.keywords.values()]))
    by_line = any(isinstance(flag, Api) and flag.path.upper() in ("M", "MULTILINE") for flag in flags)
    return joined(("(?m)", pattern)) if by_line else pattern


def _check(m: Machine, arguments: Arguments) -> Test:
    """A test that only a number, or text as plain, can pass."""
    return Test(checks_on(arguments.at(0)), NO_CHECKS, CHECKED)


def _json(m: Machine, arguments: Arguments) -> Value:
    def parsed(text: str) -> Value:
        data = text.strip()
        if data in ("{}", ""):
            return m.state.record({})
        return data if data in m.arguments else m.derived("json", data)

    return reworded(arguments.at(0), parsed)


def _quote_words(m: Machine, arguments: Arguments) -> Value:
    def quote(line: tuple[str, ...]) -> Value:
        return joined(part for word in line for part in (quoted(m, word.removeprefix(UNKNOWN_WORDS)), " "))

    return either(map(quote, lines(items_of(m, arguments.at(0)))))


def _resolved(m: Machine, base: Value, address: Value) -> Value:
    """An address against a base URL, which may be that of the script itself."""
    if all(text.startswith(SKILL_ROOT) for text in texts(base)):
        return reworded(under_base(parent_of(m, base), address), normal)
    # An argument at the start may be a whole address of its own.
    return reworded(address, lambda text: text if ARGUMENT.match(text) else under_base(base, text))


def _opened(m: Machine, arguments: Arguments) -> Value:
    path = arguments.at(0) or arguments.keywords.get("file")
    return reworded(path, lambda text: text if text.startswith("/dev/") else OPENED + text.removeprefix(OPENED))


def _import(m: Machine, arguments: Arguments) -> Value:
    return either([m.run(ir.Import(name, m.at)) for name in m.spell(arguments.at(0))])


def _getattr(m: Machine, arguments: Arguments) -> Value:
    found = [m.run(ir.Member(ir.Const(arguments.at(0)), name, m.at)) for name in keys_of(m, arguments.at(1))]
    return either([*found, *elements(arguments.positional[2:])])


def _setattr(m: Machine, arguments: Arguments) -> Value:
    for owner in options(arguments.at(0)):
        if isinstance(owner, Record):
            for name in keys_of(m, arguments.at(1)):
                put(m, owner, name, arguments.at(2), surely=False)
    return None


def _globals(m: Machine, arguments: Arguments) -> Value:
    scope = module_of(m.frame.scope)
    scope.cell(LUCIA, m.process.env.get(LUCIA))  # Lucia's sandbox puts it there
    return scope


def partial(m: Machine, arguments: Arguments) -> Value:
    def call(m: Machine, more: Arguments) -> Value:
        given = Arguments((*arguments.positional[1:], *more.positional), {**arguments.keywords, **more.keywords})
        return invoke(m, ir.Const(arguments.at(0)), given)

    for closure in closures_in(arguments.at(0), 0):
        call_later(m, closure)
    return Native(call)


def _filter(m: Machine, arguments: Arguments) -> Value:
    return containers.filter_each(m, arguments.at(1), arguments)


def _list_from(m: Machine, arguments: Arguments) -> Value:
    """`Array.from`, which may be given a function for each element."""
    if is_function(arguments.at(1)):
        return containers.map_each(m, arguments.at(0), Arguments(arguments.positional[1:]))
    return m.state.row(items_of(m, arguments.at(0)))


def _method(name: str) -> Model:
    """A function that does what its first argument's method does."""
    return lambda m, arguments: bound_method(arguments.at(0), name).call(m, Arguments(arguments.positional[1:]))


def _promise(m: Machine, arguments: Arguments) -> Value:
    """A promise is held as whatever its function resolves it with."""
    settled: list[Value] = []

    def resolve(m: Machine, arguments: Arguments) -> Value:
        settled.append(m.state.settled(arguments.at(0), m.state.checks))
        return None

    for closure in closures_in(arguments.at(0), 0):
        call_back(m, closure, Arguments((Native(resolve), Native(lambda m, _: None))))
        if [parameter.name[:1] for parameter in closure.function.parameters[:1]] == ["_"]:
            return None  # it can only fail, as a time limit does
    return either(settled or [UNKNOWN])


def _super(m: Machine, arguments: Arguments) -> Value:
    """What `super` stands for: the same object, with members looked up from its base classes."""
    frame = m.frame
    if frame.closure is None or frame.closure.owner is None:
        return UNKNOWN
    above = Record("super", m.state.clock, frame.closure.owner.parents)
    above.cell("\0self", frame.closure.receiver)
    return above


def super_at(at: Node) -> ir.Expr:
    return ir.Call(ir.Const(Native(_super)), [], [], at)


def _chdir(m: Machine, arguments: Arguments) -> Value:
    change_folder(m, arguments.at(0))
    return None


def _search_path(m: Machine, arguments: Arguments) -> Value:
    folders = [normal(text) for text in texts(arguments.at(-1))]
    inside = [folder.removeprefix(SKILL_ROOT).lstrip("/") for folder in folders if folder.startswith(SKILL_ROOT)]
    m.search_path += filter(is_known, inside)
    return None


def _truth(m: Machine, arguments: Arguments) -> Value:
    test = truth_of(arguments.at(0))
    return Test(test.true or {}, test.false or {})


# Read as attributes, these are values. Called, as `input()` is, they give the same.
VALUES: dict[str, Model] = {
    "argv": _argv,
    "user-argv": lambda m, _: m.state.row(m.process.argv.items),
    "stdin": _standard_input,
    "arguments": lambda m, _: variable(m, LUCIA),
    "environment": lambda m, _: Record("environment", m.state.clock),
    "executable": lambda m, _: interpreter(m),
    "options": parsers.parsed_argv,
}
MODELS: dict[str, Model] = {
    **VALUES,
    "all": lambda m, arguments: containers.for_all(m, each_of(m, arguments.at(0))),
    "any": lambda m, arguments: containers.for_any(m, each_of(m, arguments.at(0))),
    "argparse": parsers.argument_parser,
    "assign": containers.assign_fields,
    "basename": lambda m, arguments: name_of(m, arguments.at(0)),
    "chdir": _chdir,
    "check": _check,
    "cli-choice": parsers.cli_choice,
    "cli-command": parsers.cli_command,
    "cli-option": parsers.cli_option,
    "concat": lambda m, arguments: joined(elements(arguments.positional)),
    "dict": containers.new_record,
    "dirname": lambda m, arguments: parent_of(m, arguments.at(0)),
    "element": containers.one_element,
    "enumerate": lambda m, arguments: containers.numbered(m, arguments.at(0)),
    "exit": _exit,
    "fails-check": lambda m, arguments: Test(NO_CHECKS, checks_on(arguments.at(0))),
    "filter": _filter,
    "format": dotnet.format_string,
    "fullmatch": _matching(start=True, end=True),
    "getattr": _getattr,
    "getenv": _getenv,
    "globals": _globals,
    "has": _method("has"),
    "import": _import,
    "index-of": _method("IndexOf"),
    "items": _method("items"),
    "join": dotnet.join_strings,
    "json": _json,
    "keys": _method("keys"),
    "list": containers.new_list,
    "list-from": _list_from,
    "match": _matching(start=True, end=False),
    "opened": _opened,
    "optparse": parsers.option_parser,
    "parsed-argv": parsers.parsed_argv,
    "partial": partial,
    "print": _print,
    "process-info": dotnet.process_info,
    "process-start": dotnet.start_process,
    "promise": _promise,
    "quote-words": _quote_words,
    "regex": lambda m, arguments: reworded(_with_flags(arguments.at(0), arguments), Pattern),
    "regex-test": _matching(start=False, end=False, subject_first=True),
    "search": _matching(start=False, end=False),
    "search-path": _search_path,
    "serialise": lambda m, arguments: serialised(arguments.at(0)),
    "setattr": _setattr,
    "split-words": lambda m, arguments: split_words(m, arguments.at(0)),
    "string-builder": dotnet.string_builder,
    "substitute": lambda m, arguments: substituted(m, arguments.at(0), arguments.at(1), arguments.at(2)),
    "super": _super,
    "truth": _truth,
    "url": lambda m, arguments: _resolved(m, arguments.at(1), arguments.at(0)),
    "url-join": lambda m, arguments: _resolved(m, arguments.at(0), arguments.at(1)),
    "values": _method("values"),
    "zip": containers.zipped,
}
