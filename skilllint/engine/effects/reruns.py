"""Spares following a script again each time that it is started."""

from collections.abc import Callable

from skilllint.engine import limits
from skilllint.engine.domain.values import MAYBE, Items, Stretch, Value, elements, many, taint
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
    key: object = (argv, stdin, m.process.cwd.value, taint(*m.process.env.values()), m.process.out is None)
    is_costly = spent.get(source.text, 0) > limits.RERUN_STEPS
    if is_costly:
        in_scratch = any(SCRATCH in word for word in elements(argv) if isinstance(word, str))
        argv, stdin = (many((f"{SCRATCH}/" if in_scratch else "") + UNKNOWN + taint(*argv)),), UNKNOWN + taint(stdin)
        key = (in_scratch, bool(passed))
    key = (key, source.path, source.origin and source.origin.span)  # one text in two folders loads different files
    if key not in earlier or (source.origin and not is_costly):
        before = m.budget.spent - sum(spent.values())  # a wrapper is not charged for the scripts that it starts
        earlier[key] = run(argv, stdin)
        spent[source.text] = spent.get(source.text, 0) + m.budget.spent - sum(spent.values()) - before
    return (MAYBE, UNKNOWN + passed) if is_costly else earlier[key]
