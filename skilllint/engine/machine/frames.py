"""Where the interpreter is: in which process, which function, and inside which constructs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from skilllint.engine.domain.state import Checkpoint, Path
from skilllint.engine.domain.values import Cell, Closure, List, Record, Value
from skilllint.engine.source import Place, Source


class Landing(NamedTuple):
    """A place that control can jump to, and the paths that do."""

    checkpoint: Checkpoint
    paths: list[Path]


@dataclass(slots=True, eq=False)
class Frame:
    """A running function, or the top level of a file."""

    source: Source
    scope: Record
    argv: List  # a shell function has its own
    caller: "Frame | None" = None
    site: Place | None = None
    closure: Closure | None = None
    depth: int = 0
    jumps: dict[str, Landing] = field(default_factory=dict)
    yielded: list[Value] | None = None
    captured: bool = False  # a function made here can still see the variables
    looping: int = 0


@dataclass(slots=True, eq=False)
class Process:
    """A running script."""

    path: str
    argv: List
    stdin: Value
    cwd: Cell[Value]
    scope: Record
    functions: Record  # a shell's, which don't share names with its variables
    env: dict[str, Value]
    out: Cell[Value] | None = None  # what it has printed, if anything will read that
    elsewhere: bool = False
    depth: int = 0
    exits: Landing | None = None
    modules: dict[str, Record] = field(default_factory=dict)
    deferred: dict[object, Callable[[], object]] = field(default_factory=dict)  # traps and callbacks, run at the end
    history: dict[str, list[Value]] = field(default_factory=dict)  # all that each shell variable has held
    hindsight: bool = False  # in a trap, which may run at any time
    exported: set[str] = field(default_factory=set)
    stops_on_error: bool = False
    last_status: Value = True  # of its last command
    substitution_status: Value = True  # of the last command whose output it took


@dataclass(slots=True)
class Context:
    """How many constructs of each kind lie around the code in hand, across calls."""

    testing: int = 0  # conditions, where a failure doesn't stop the script
    branching: int = 0  # code that may not run
    repeating: int = 0  # loops that are past their first turn
    nested: int = 0  # commands that run other commands
    catching: Landing | None = None  # the innermost `try`
