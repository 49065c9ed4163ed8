"""Calls into libraries, as the catalogue describes them."""

from functools import lru_cache

from skilllint.catalogue.apis import library, listed_member, listed_property
from skilllint.catalogue.match import Match, Use
from skilllint.catalogue.remedies import for_member
from skilllint.catalogue.roles import LANGUAGE_ROLES, LAUNCHING_ROLES, PATH_ROLES, SHELL
from skilllint.engine import limits
from skilllint.engine.domain.guards import checks_on
from skilllint.engine.domain.values import (
    REST,
    Api,
    Arguments,
    Closure,
    List,
    Record,
    Text,
    Truth,
    Value,
    elements,
    join,
    options,
    pick,
    taint,
)
from skilllint.engine.effects.files import remember
from skilllint.engine.effects.launching import Roles, as_child, launch
from skilllint.engine.effects.paths import joined, path_of
from skilllint.engine.effects.quoting import quoted
from skilllint.engine.effects.requests import under_base
from skilllint.engine.effects.roles import apply_roles
from skilllint.engine.effects.secret_steps import may_move_secrets, through_call
from skilllint.engine.interpreter.callbacks import run_callbacks
from skilllint.engine.interpreter.signatures import as_record, doubt_about, with_command_line
from skilllint.engine.interpreter.signatures import variants as variants
from skilllint.engine.machine.contents import each_of, serialised
from skilllint.engine.machine.machine import Machine
from skilllint.model.data import Table
from skilllint.model.facts import EffectKind
from skilllint.model.holes import DECODED, INERT, NUMBER, REMOTE, UNKNOWN
from skilllint.model.regexes import regex

METHODS = "methods"
BUILTINS = "builtins"
_PLAIN_RESULTS = {
    "data": UNKNOWN,
    "number": NUMBER,
    "remote": REMOTE,
    "descriptor": f"/dev/fd/{NUMBER}",
}
_FROM_POSITIONS = ("same", "text", "path", "joined")
_ADDRESS = regex(r"(?i)(https?|s?ftps?|s3a?|gc?s|az|abfss?|hdfs|hf|rts?p|rtmps?)://")
_JUDGED_KEYS = frozenset({"args", "network", "accepts", "command"})
_PLAIN_TYPES = frozenset({str, int, bool, Text, Truth, type(None)})
_LONGEST_NAME = 3


def listed(m: Machine, module: str, path: str) -> Table | None:
    known = library(m.world.catalogue, m.vocabulary.apis, module)
    return listed_member(known, path) if known else None


def model_of(m: Machine, value: Value) -> str:
    """The name of the model that the catalogue gives a library's member, if any."""
    entry = listed(m, value.module, value.path) if isinstance(value, Api) else None
    return entry.get("model", "") if entry else ""


def is_library(m: Machine, module: str) -> bool:
    return library(m.world.catalogue, m.vocabulary.apis, module) is not None


def default_of(m: Machine, module: str) -> Table | None:
    known = library(m.world.catalogue, m.vocabulary.apis, module)
    return known.default if known else None


def below(api: Api, name: str) -> Api:
    """A member. A long chain of calls keeps its start and its end, which is all that entries match."""
    path = f"{api.path}.{name}" if api.path else name
    if path.count(".") >= limits.CHAIN:
        first, second, _, rest = path.split(".", 3)
        path = f"{first}.{second}.{rest}"
    return Api(api.module, path, api.taint, api.made, api.keeps)


def name_of_call(api: Api) -> str:
    """As a message gives it. The middle of a long chain of calls says nothing."""
    return _name_of(api.module, api.path)


@lru_cache(maxsize=4096)
def _name_of(module: str, path: str) -> str:
    steps = path.replace(REST, "…").split(".")
    path = ".".join(steps) if len(steps) <= _LONGEST_NAME else f"{steps[0]}…{steps[-1]}"
    return path if module in (BUILTINS, METHODS) else f"{module}.{path}".rstrip(".")


def report_unknown(m: Machine, subject: str, api: Api) -> None:
    call = f".{api.path}" if api.module == METHODS else name_of_call(api)
    member = f"{subject} {subject}.*" if api.module == BUILTINS else api.path if is_library(m, api.module) else ""
    remedy = for_member(m.vocabulary.apis, api.module, member)
    m.effect(EffectKind.OPAQUE, subject, f"`{call.replace(REST, '…')}` is not in the catalogue", remedy=remedy)


def apply_entry(m: Machine, api: Api, entry: Table, arguments: Arguments, receiver: Value) -> Value:
    """Record what a call does, and return its result."""
    printed: Value = None
    match, name = None, name_of_call(api)
    if not _JUDGED_KEYS.isdisjoint(entry) or entry.get("effect", "read") != "read":
        given = as_record(m, arguments, receiver)
        roles = with_command_line(m, api, entry, _roles(m, entry, arguments, given), arguments)
        if doubt := doubt_about(entry, given, arguments):
            m.effect(EffectKind.OPAQUE, name, f"`{name}` {doubt}")
        match = _record_effects(m, name, entry, roles, arguments)
        printed = launch(m, name, roles, elsewhere=entry.get("elsewhere", False))
    returns = entry.get("returns")
    result = printed if printed and returns == "data" else _result(m, api, entry, arguments, receiver)
    if printed and isinstance(result, Api):
        result = as_child(m, result, roles, printed)
    if match or may_move_secrets(m, name):
        passed_in = (api.taint, receiver, api.made, *arguments.positional, *arguments.keywords.values())
        result = through_call(m, match or Match(name), entry, passed_in, printed, result)
    if not _may_hold_function(arguments) or (returns == "same" and isinstance(result, Api)):  # as `promisify` does
        return result
    passed = each_of(m, receiver) if api.module == METHODS else result
    return run_callbacks(m, entry.get("calls", ""), arguments, result, passed)


def assigned_to_library(m: Machine, owner: Value, name: str, value: Value) -> None:
    """`owner.name = value`, where that alone may act. The owner is a library's object, or data such as a path."""
    api = below(owner, name) if isinstance(owner, Api) else Api(METHODS, name)
    known = library(m.world.catalogue, m.vocabulary.apis, api.module)
    if known and (entry := listed_property(known, api.path)):
        arguments, receiver = Arguments((value,)), owner.kept if isinstance(owner, Api) else owner
        for variant in variants(m, entry, arguments, receiver):
            apply_entry(m, api, variant, arguments, receiver)


def _may_hold_function(arguments: Arguments) -> bool:
    return not _PLAIN_TYPES.issuperset(map(type, (*arguments.positional, *arguments.keywords.values())))


def _roles(m: Machine, entry: Table, arguments: Arguments, given: Record) -> dict[str, list[Value]]:
    roles: dict[str, list[Value]] = {}
    for ways, role in entry.get("args", {}).items():
        values = _all_positional(m, arguments, role) if ways == "*" else [pick(given, ways)]
        # Where null can't stand for "no file", it is a field whose value we have missed.
        if (
            values == [None]
            and ways.split()[0] == "0"
            and arguments.positional
            and not m.language.semantics.nothing_is_a_value
        ):
            values = [UNKNOWN]
        roles.setdefault(role, []).extend(value for value in values if value is not None)
    return roles


def _all_positional(m: Machine, arguments: Arguments, role: str) -> list[Value]:
    if role == "argv":
        return [
            m.state.new_list(tuple(item for item in arguments.positional if not isinstance(item, (Record, Closure))))
        ]
    values = elements(arguments.positional)
    return values[-1:] if role in LANGUAGE_ROLES and role != SHELL else values  # `new Function` takes the body last


def _record_effects(m: Machine, name: str, entry: Table, roles: Roles, arguments: Arguments) -> Match:
    effect, network = entry.get("effect", "read"), entry.get("network", False)
    kind = None if effect == "read" else EffectKind(effect)
    host = network if isinstance(network, str) else ""
    uses = _uses(m, roles, entry.get("method"))
    match = Match(name, kind, entry.get("does", ""), bool(network), host, uses)
    apply_roles(m, match)
    for path in (use.value for use in uses if use.role == "output"):
        for hole in (REMOTE, DECODED):
            if hole not in path and hole in taint(*arguments.positional):
                remember(m, path, hole)
    return match


def _uses(m: Machine, roles: Roles, usual_method: str | None) -> tuple[Use, ...]:
    roles = dict(roles)
    if len(roles.get("url", ())) == 2:
        roles["url"] = [under_base(*roles["url"])]
    methods = roles.get("method", [])
    if usual_method and (not methods or None in options(methods[0])):
        roles["method"] = [*methods, usual_method]
    return tuple(
        Use("url" if role == "path" and _ADDRESS.match(text) else role, text)  # many loaders take either
        for role, values in roles.items()
        if role not in LAUNCHING_ROLES
        for value in values
        for text in m.spell(serialised(value) if role == "body" else _operand(value, role))
    )


def _operand(value: Value, role: str) -> Value:
    """An integer is a port, or a descriptor that was judged when it was opened. Other numbers may be a file's name."""
    kept = [each for each in options(value) if not isinstance(each, int) and (each != NUMBER or role in PATH_ROLES)]
    return join([_operand_text(option) for option in kept] or [UNKNOWN if role in ("url", "host") else ""])


def _operand_text(value: Value) -> Value:
    if isinstance(value, List):
        return join(elements(value.items))
    says_nothing = isinstance(value, Record) or (isinstance(value, Api) and value.kept is None)
    return UNKNOWN if says_nothing else value


def _result(m: Machine, api: Api, entry: Table, arguments: Arguments, receiver: Value) -> Value:
    returns = entry.get("returns", "")
    if entry.get("converts"):  # it raises an error on anything else
        m.state.assume(checks_on(receiver if api.module == METHODS else arguments.at(0)))
    if returns in _PLAIN_RESULTS:
        return _PLAIN_RESULTS[returns]
    values = elements(arguments.positional)
    if api.module == METHODS:
        values.insert(0, receiver)
    if returns == "decoded":
        return m.decoded(*values, *arguments.keywords.values())
    if returns == "scratch":
        return m.scratch()
    if not values and returns in _FROM_POSITIONS and (carried := taint(*arguments.keywords.values())):
        return m.derived(api.path, UNKNOWN, carried)  # it was given by name
    if returns == "same":
        return values[0] if values else UNKNOWN
    if returns == "text":
        return join([str(each) if type(each) is int else each for each in options(values[0])]) if values else UNKNOWN
    if returns in ("path", "joined"):
        return joined(m, values) if returns == "path" else path_of(values, rooted=False)
    if returns == "quoted":
        return quoted(m, values[0]) if values else INERT
    values += arguments.keywords.values()
    if returns == "input" or (not returns and api.module == METHODS):
        if entry.get("calls") and values and isinstance(values[0], Closure):
            del values[0]  # it is followed with what it is really given, so it doesn't escape
        apart = _operands(m, api, values[1:]) if api.module == METHODS else None
        text = m.derived(api.path, *values, api.taint, apart=apart)
        return join([text, *_own_objects(values[0] if values else None)])
    module, _, path = returns.partition(":") if returns else (api.module, "", api.path)
    carried = "".join(dict.fromkeys(api.taint + taint(*values)))
    made, keeps = (as_record(m, arguments, receiver), entry["keeps"]) if "keeps" in entry else (api.made, api.keeps)
    return Api(module, path, carried, made, keeps, called=True)


def _operands(m: Machine, api: Api, given: list[Value]) -> object:
    """What tells one call of a method from another on the same value: its operands, or else how they are written."""
    if m.vocabulary.says("advancing", api.path):
        return m.serial(m.at)
    is_fixed = all(type(each) is int or (type(each) is str and each.isascii()) for each in given)
    return tuple(given) if is_fixed else m.frame.source.at(m.at)


def _own_objects(value: Value) -> list[Value]:
    """A few of the script's own objects in a list, one of which a call such as `max` may hand back."""
    held = [element for array in options(value) if isinstance(array, List) for element in elements(array.items)]
    objects: list[Value] = [each for element in held for each in options(element) if isinstance(each, (Record, List))]
    return objects[: limits.OBJECTS]
