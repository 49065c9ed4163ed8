"""Spares following a script again each time that it is started.

An earlier run serves if the script inherits the same, and the files that it asked for hold what they did then.
"""

from collections.abc import Callable, Collection
from functools import partial

from skilllint.engine import limits
from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.values import MAYBE, Items, Stretch, Value, elements, join, many, taint
from skilllint.engine.effects.environment import exports
from skilllint.engine.effects.secrets import secrets_of
from skilllint.engine.machine.history import Started
from skilllint.engine.machine.machine import Machine
from skilllint.engine.source import Source
from skilllint.model.holes import SCRATCH, UNKNOWN


def started(
    m: Machine, source: Source, argv: Items, stdin: Value, run: Callable[[Items, Value], tuple[Value, Value]]
) -> tuple[Value, Value]:
    """A script's status and output. A long one that is started again and again is followed once for any arguments."""
    forwards = all(isinstance(item, Stretch) for item in argv) and taint(*argv) == taint(m.process.argv)
    if forwards and source.path == m.process.path and not source.origin:
        return MAYBE, ""  # it starts itself again as it was started, as to enter a virtual environment
    passed = taint(*argv, stdin)
    if not source.origin and len(source.text) > limits.RERUN_CHARACTERS and (facts := m.world.entry_point(source.path)):
        m.include(facts)  # it is judged for any arguments as it is, so these can add no finding
        return MAYBE, UNKNOWN + passed
    earlier, spent = m.summaries.scripts.setdefault(source.text, {}), m.summaries.spent
    process, variables = m.process, _variables(m)
    # One text in two folders loads different files.
    place = (source.path, source.origin and source.origin.span, _surroundings(m))
    key: object = (place, frozenset(variables.items()), argv, frozenset(m.spell(stdin)), process.out is None)
    if not source.origin and _repeated(m, earlier.get(key)):
        return earlier[key].result
    is_costly = spent.get(source.text, 0) > limits.RERUN_STEPS
    vague: dict[str, str] = {}
    if is_costly:
        in_scratch = any(SCRATCH in word for word in elements(argv) if isinstance(word, str))
        argv, stdin = (many((f"{SCRATCH}/" if in_scratch else "") + UNKNOWN + taint(*argv)),), UNKNOWN + taint(stdin)
        key = (place, frozenset(variables.items()), in_scratch, bool(passed))
        if key not in earlier and len(earlier) >= limits.RERUN_SETTINGS:
            vague = _varying(variables, earlier.values())
            key = (place, frozenset((variables | vague).items()), in_scratch, bool(passed))
    if not (is_costly and _repeated(m, earlier.get(key))):
        before = m.budget.spent - sum(spent.values())  # a wrapper is not charged for the scripts that it starts
        exported, process.exported = process.exported, process.exported - vague.keys()
        with m.environment(dict(vague)):
            earlier[key] = _watched(m, variables, partial(run, argv, stdin))
        process.exported = exported
        spent[source.text] = spent.get(source.text, 0) + m.budget.spent - sum(spent.values()) - before
    return (MAYBE, UNKNOWN + passed) if is_costly else earlier[key].result


def _variables(m: Machine) -> dict[str, frozenset[str]]:
    """What each variable that a child process gets may be."""
    return {name: frozenset(m.spell(value)) for name, value in (m.process.env.fields() | exports(m)).items()}


def _varying(variables: dict[str, frozenset[str]], earlier: Collection[Started]) -> dict[str, str]:
    """Unknown text for each variable that has been something else. It covers all that it has been, and so settles."""
    vague = {}
    for name, now in variables.items():
        held = [each.variables.get(name, now) for each in earlier]
        if any(then != now for then in held):
            spellings = sorted(now.union(*held))
            folder = f"{SCRATCH}/{UNKNOWN}/" if all(text.startswith(SCRATCH) for text in spellings) else ""
            vague[name] = folder + UNKNOWN + taint(*spellings)
    return vague


def _surroundings(m: Machine) -> object:
    """All that a child process gets besides its arguments, its input, its variables and the files that it asks for."""
    process = m.process
    shares_functions = not process.exported.isdisjoint(process.functions.slots)
    return (
        frozenset(m.spell(process.cwd.value)),
        shares_functions and (*process.functions.values(), len(m.functions.shelves.get(process.functions, ()))),
        process.elsewhere,
        m.context.doubt,
        len(m.files.links),
        (*m.origins.files.items(),),
        frozenset((path, held) for path, content in m.files.contents.items() if (held := secrets_of(m, content))),
    )


def _watched(m: Machine, variables: dict[str, frozenset[str]], run: Callable[[], tuple[Value, Value]]) -> Started:
    files = m.files
    contents, recalled, files.recalled = dict(files.contents), files.recalled, set()
    result = run()
    read = {path: _spelt(contents.get(path)) for path in files.recalled}
    files.recalled |= recalled
    written = {path: now for path, now in files.contents.items() if now is not contents.get(path)}
    return Started(result, variables, read, written)


def _repeated(m: Machine, earlier: Started | None) -> bool:
    """Whether the earlier run serves. If so, its files are written again."""
    contents = m.files.contents
    if earlier is None or any(_spelt(contents.get(path)) != then for path, then in earlier.read.items()):
        return False
    m.files.recalled.update(earlier.read)
    for path, written in earlier.written.items():
        if contents[path] is not written:
            contents[path] = join([contents[path], written])
    return True


def _spelt(content: Value) -> frozenset[str]:
    return frozenset(() if content is None else texts(content))
