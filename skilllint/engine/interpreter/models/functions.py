"""The library functions that the analysis works out itself. The catalogue's `model` key names them."""

from functools import partial, reduce

from skilllint.engine import ir
from skilllint.engine.domain.guards import checks_on
from skilllint.engine.domain.spelling import concatenated, lines, reworded, texts
from skilllint.engine.domain.state import truth_of
from skilllint.engine.domain.values import (
    MAYBE,
    NO_CHECKS,
    Api,
    Arguments,
    Native,
    Pattern,
    Record,
    Truth,
    Value,
    elements,
    join,
    options,
)
from skilllint.engine.effects.launching import split_words
from skilllint.engine.effects.matching import pattern_test
from skilllint.engine.effects.paths import change_folder, name_of, normal, parent_of
from skilllint.engine.effects.quoting import quoted
from skilllint.engine.effects.requests import resolved_against, under_base
from skilllint.engine.effects.scratch import OPENED, note_replaced
from skilllint.engine.interpreter.callbacks import is_function
from skilllint.engine.interpreter.functions import call_later, closures_in
from skilllint.engine.interpreter.lineage import class_of, lineage
from skilllint.engine.interpreter.models import collections, copies, process
from skilllint.engine.interpreter.models.command_lines import cli_command, parsed_argv
from skilllint.engine.interpreter.models.matches import find_all
from skilllint.engine.interpreter.models.methods import limited, substituted
from skilllint.engine.interpreter.models.paths import PATH_MODELS
from skilllint.engine.machine.command_line import own_command_line
from skilllint.engine.machine.contents import each_of, items_of, keys_of, list_of, serialised
from skilllint.engine.machine.machine import Machine, Model
from skilllint.engine.machine.scopes import from_environment, module_of
from skilllint.model.holes import CHECKED, NUMBER, SKILL_ROOT, UNKNOWN, UNKNOWN_WORDS, is_known

_FLAGS = {
    **dict.fromkeys(("I", "IGNORECASE"), "i"),
    **dict.fromkeys(("M", "MULTILINE"), "m"),
    **dict.fromkeys(("S", "DOTALL", "SINGLELINE"), "s"),
    **dict.fromkeys(("X", "VERBOSE", "IGNOREPATTERNWHITESPACE"), "x"),
}


def _exit(m: Machine, arguments: Arguments) -> Value:
    code = arguments.at(0)
    m.found.acted |= not m.context.branching
    is_sure = isinstance(code, int | None) or is_known(texts(code)[0])
    m.jump(m.process.exits, code in (None, 0) if is_sure else MAYBE)
    return None


def _print(m: Machine, arguments: Arguments) -> Value:
    if "file" not in arguments.keywords:
        spaced = [part for value in elements(arguments.positional) for part in (" ", value)]
        m.print((*spaced[1:], "\n"))
    elif m.spell(arguments.keywords["file"])[0].startswith("/dev/std"):
        m.show(elements(arguments.positional))
    return None


def _matching(*, start: bool, end: bool, subject_first: bool = False) -> Model:
    def match(m: Machine, arguments: Arguments) -> Value:
        pattern, subject = arguments.at(0), arguments.at(1)
        if subject_first:
            pattern, subject = subject, pattern
        return pattern_test(m, _with_flags(pattern, arguments), subject, start=start, end=end)

    return match


def _with_flags(pattern: Value, arguments: Arguments, *, in_text: bool = False) -> Value:
    """Flags change what a pattern lets through: in multi-line mode, the anchors hold for any one line."""
    flags = options(join([*elements(arguments.positional), *arguments.keywords.values()]))
    given = options(join([*elements(arguments.positional[1 if in_text else 2 :]), arguments.keywords.get("flags")]))
    if any(flag == NUMBER or (type(flag) is int and flag) for flag in given):  # we can't tell which these are
        return UNKNOWN
    names = [flag.path.upper() for flag in flags if isinstance(flag, Api)]
    written = arguments.at(1) if len(arguments.positional) == 2 and in_text else ""
    letters = "".join(_FLAGS.get(name, "") for name in names) + "".join(set(texts(written)[0]) & set("ims"))
    return concatenated((f"(?{''.join(sorted(letters))})", pattern)) if letters else pattern


def _check(m: Machine, arguments: Arguments) -> Truth:
    """A test that only a number, or text as plain, can pass."""
    return Truth(checks_on(arguments.at(0)), NO_CHECKS, CHECKED)


def _json(m: Machine, arguments: Arguments) -> Value:
    def parsed(text: str) -> Value:
        data = text.strip()
        if data in ("{}", ""):
            return m.state.record({})
        return data if data in m.arguments else m.derived("json", data)

    return reworded(arguments.at(0), parsed)


def _quote_words(m: Machine, arguments: Arguments) -> Value:
    def quote(line: tuple[str, ...]) -> Value:
        return concatenated(part for word in line for part in (quoted(m, word.removeprefix(UNKNOWN_WORDS)), " "))

    return join(map(quote, lines(items_of(m, arguments.at(0)))))


def _resolved(m: Machine, base: Value, address: Value) -> Value:
    """An address against a base URL, which may be that of the script itself."""
    if all(text.startswith(SKILL_ROOT) for text in texts(base)):
        return reworded(under_base(parent_of(m, base), address), normal)
    return resolved_against(base, address)


def _opened(m: Machine, arguments: Arguments) -> Value:
    path = arguments.at(0) or arguments.keywords.get("file")
    if isinstance(path, str) and (arguments.at(1) or arguments.keywords.get("mode")) in ("w", "wb", "x", "xb"):
        note_replaced(m, path)
    return reworded(path, lambda text: text if text.startswith("/dev/") else OPENED + text.removeprefix(OPENED))


def _import(m: Machine, arguments: Arguments) -> Value:
    return join([m.language.import_module(m, name) for name in m.spell(arguments.at(0))])


def _getattr(m: Machine, arguments: Arguments) -> Value:
    found = [m.member(arguments.at(0), name) for name in keys_of(m, arguments.at(1))]
    return join([*found, *elements(arguments.positional[2:])])


def _member_getter(m: Machine, arguments: Arguments) -> Value:
    def get(given: Arguments) -> Value:
        paths = [name.split(".") for each in elements(arguments.positional) for name in keys_of(m, each)]
        found = [reduce(m.member, path, given.at(0)) for path in paths]
        return join(found) if len(arguments.positional) == 1 else m.state.new_list(tuple(found))

    return Native(get)


def _method_caller(m: Machine, arguments: Arguments) -> Value:
    rest, names = Arguments(arguments.positional[1:], arguments.keywords), keys_of(m, arguments.at(0))
    return Native(lambda given: m.each(names, lambda name: m.invoke_method(given.at(0), name, rest)))


def _setattr(m: Machine, arguments: Arguments) -> Value:
    owner = ir.Name("\0owner", m.at)
    m.assign(owner, arguments.at(0))
    for name in keys_of(m, arguments.at(1)):
        m.each((True, False), partial(_set_if, m, ir.Member(owner, name, m.at), arguments.at(2)))
    return None


def _set_if(m: Machine, target: ir.Member, value: Value, is_chosen: bool) -> None:
    if is_chosen:
        m.assign(target, value)


def _globals(m: Machine, arguments: Arguments) -> Value:
    scope = module_of(m.frame.scope)
    scope.cell(
        m.world.provisions.argument_variable, m.process.env.get(m.world.provisions.argument_variable)
    )  # a sandbox may put it there
    return scope


def partly_applied(m: Machine, arguments: Arguments) -> Value:
    def call(more: Arguments) -> Value:
        given = Arguments((*arguments.positional[1:], *more.positional), {**arguments.keywords, **more.keywords})
        return m.invoke(arguments.at(0), given)

    for closure in closures_in(arguments.at(0), 0):
        call_later(m, closure)
    return Native(call)


def _field(m: Machine, arguments: Arguments) -> Value:
    """A declared field stands for its default."""
    keywords = arguments.keywords
    made = [m.call(keywords[name]) for name in ("default_factory", "factory") if name in keywords]
    return join(made) if made else keywords.get("default", arguments.at(0) if arguments.positional else UNKNOWN)


def _filter(m: Machine, arguments: Arguments) -> Value:
    return collections.filter_each(m, arguments.at(1), arguments)


def _list_from(m: Machine, arguments: Arguments) -> Value:
    """`Array.from`, which may be given a function for each element."""
    if is_function(arguments.at(1)):
        return collections.map_each(m, arguments.at(0), Arguments(arguments.positional[1:]))
    return m.state.new_list(items_of(m, arguments.at(0)))


def _method(operation: str) -> Model:
    """A function that does what its first argument's method does."""
    return lambda m, arguments: m.invoke_method(
        arguments.at(0), m.vocabulary.name_for(operation), Arguments(arguments.positional[1:])
    )


def above(m: Machine, arguments: Arguments) -> Value:
    """What `super` stands for: the same object, with members looked up from its base classes."""
    frame = m.frame
    if frame.closure is None or frame.closure.owner is None:
        return UNKNOWN
    owner, receiver = frame.closure.owner, frame.closure.receiver
    order = lineage(receiver) if isinstance(receiver, Record) else []
    is_shared = owner in order and any(len(each.parents) > 1 for each in order if isinstance(each, Record))
    bases = Record("super", m.state, tuple(order[order.index(owner) + 1 :]) if is_shared else owner.parents)
    bases.cell("\0self", receiver)
    return bases


def _base_name(m: Machine, arguments: Arguments) -> Value:
    name, ending = name_of(m, arguments.at(0)), arguments.at(1)
    if isinstance(ending, str) and is_known(ending):
        return reworded(name, lambda text: text.removesuffix(ending) or text)
    return name


def _chdir(m: Machine, arguments: Arguments) -> Value:
    change_folder(m, arguments.at(0))
    return None


def _search_path(m: Machine, arguments: Arguments) -> Value:
    folders = [normal(text) for text in texts(arguments.at(-1))]
    inside = [folder.removeprefix(SKILL_ROOT).lstrip("/") for folder in folders if folder.startswith(SKILL_ROOT)]
    m.files.search_path += filter(is_known, inside)
    return None


def _truth(m: Machine, arguments: Arguments) -> Value:
    test = truth_of(arguments.at(0))
    return Truth(test.true or {}, test.false or {})


# Read as attributes, these are values. Called, as `input()` is, they give the same.
VALUES: dict[str, Model] = {
    "argv": process.argv,
    "user-argv": lambda m, _: own_command_line(m),
    "stdin": process.standard_input,
    "next-line": process.next_line,
    "arguments": lambda m, _: from_environment(m, m.world.provisions.argument_variable),
    "environment": process.environment_table,
    "executable": lambda m, _: m.language.semantics.interpreter,
    "options": parsed_argv,
}
MODELS: dict[str, Model] = {
    **VALUES,
    **PATH_MODELS,
    "all": lambda m, arguments: collections.for_all(m, each_of(m, arguments.at(0))),
    "any": lambda m, arguments: collections.any_of(m, arguments.at(0)),
    "assign": collections.assign_fields,
    "basename": _base_name,
    "chdir": _chdir,
    "chdir-unknown": lambda m, _: _chdir(m, Arguments((UNKNOWN,))),
    "check": _check,
    "class": lambda m, arguments: class_of(m, arguments.at(0)),
    "cli-command": cli_command,
    "concat": lambda m, arguments: concatenated(elements(arguments.positional)),
    "copy": copies.shallow,
    "deep-copy": copies.deep,
    "dict": collections.new_record,
    "dirname": lambda m, arguments: parent_of(m, arguments.at(0)),
    "dict-of-keys": collections.with_keys,
    "element": collections.one_element,
    "enumerate": lambda m, arguments: collections.numbered(m, arguments.at(0)),
    "exit": _exit,
    "fails-check": lambda m, arguments: Truth(NO_CHECKS, checks_on(arguments.at(0))),
    "field": _field,
    "fields": partial(copies.deep, as_data=True),
    "filter": _filter,
    "find-all": lambda m, arguments: find_all(m, _with_flags(arguments.at(0), arguments), arguments.at(1)),
    "freeze": copies.frozen,
    "fullmatch": _matching(start=True, end=True),
    "gather": lambda m, arguments: m.state.new_list(arguments.positional),
    "getattr": _getattr,
    "getenv": process.getenv,
    "globals": _globals,
    "has": _method("contains"),
    "import": _import,
    "index-of": _method("position"),
    "items": _method("entries"),
    "json": _json,
    "keys": _method("keys"),
    "list": collections.collected,
    "list-from": _list_from,
    "match": _matching(start=True, end=False),
    "member-getter": _member_getter,
    "method-caller": _method_caller,
    "opened": _opened,
    "parsed-argv": parsed_argv,
    "partial": partly_applied,
    "print": _print,
    "putenv": process.putenv,
    "quote-words": _quote_words,
    "reduce": lambda m, a: collections.fold(m, a.at(1), Arguments((a.at(0), *a.positional[2:]))),
    "range": lambda m, _: list_of(m, NUMBER),
    "reordered": collections.reordered,
    "regex": lambda m, arguments: reworded(_with_flags(arguments.at(0), arguments, in_text=True), Pattern),
    "regex-test": _matching(start=False, end=False, subject_first=True),
    "sample": copies.sample,
    "search": _matching(start=False, end=False),
    "search-path": _search_path,
    "serialise": lambda m, arguments: serialised(arguments.at(0)),
    "setattr": _setattr,
    "split-words": lambda m, arguments: split_words(m, arguments.at(0)),
    "substitute": lambda m, a: substituted(m, limited(a.at(0), a, 3), a.at(1), a.at(2)),
    "super": above,
    "truth": _truth,
    "url": lambda m, arguments: _resolved(m, arguments.at(1), arguments.at(0)),
    "url-join": lambda m, arguments: _resolved(m, arguments.at(0), arguments.at(1)),
    "values": _method("values"),
    "zip": collections.zipped,
}


def model_named(m: Machine, name: str) -> Model | None:
    return (m.language.models.get(name) or MODELS.get(name)) if name else None
