"""Where the interpreter is: in which process, which function, and inside which constructs."""

from collections.abc import Callable
from math import inf
from typing import Any

from skilllint.engine.domain.cells import Cell, Reads
from skilllint.engine.domain.order import Ascent
from skilllint.engine.domain.state import Checkpoint, Path
from skilllint.engine.domain.values import Arguments, Checks, Closure, Item, List, Record, Value
from skilllint.engine.source import Place, Source
from skilllint.model.records import NamedTuple, dataclass, field


class Landing(NamedTuple):
    """A place that control can jump to, and the paths that do."""

    checkpoint: Checkpoint
    paths: list[Path]


@dataclass(slots=True, eq=False)
class Recursion:
    """What is known so far of the calls that a running function makes to itself."""

    entry: Checkpoint
    calls: list[tuple[Value, Arguments, dict[Cell[Any], Item]]] = field(default_factory=list)  # receiver, and changes
    result: list[Value] = field(default_factory=list)  # empty until a round has returned
    changes: dict[Cell[Any], Item] = field(default_factory=dict)  # that it leaves behind
    given: Arguments | None = None


@dataclass(slots=True, eq=False)
class Listener:
    """A function that someone else may call at any time from now on."""

    follow: Callable[[], Value]
    checks: Checks
    key: object  # a later one with the same key takes its place
    process: "Process"
    once: bool  # it can't run a second time
    reads: Reads = field(default_factory=Reads)
    seen: dict[Cell[Any], int] = field(default_factory=dict)  # how much of each cell's past it has been followed with
    left: dict[Cell[Any], Item] = field(default_factory=dict)  # in the cells that it changes
    results: list[List] = field(default_factory=list)  # of what it yields
    given: dict[Cell[Any], Item] = field(default_factory=dict)  # what those held when it was last followed again
    is_idle: bool = True  # it is neither being followed nor over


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
    loops: tuple[dict[str, Landing], ...] = ()  # the jumps of each loop around the code in hand, from the inside
    recursion: Recursion | None = None


@dataclass(slots=True, eq=False)
class Process:
    """A running script."""

    path: str
    argv: List
    stdin: Value
    cwd: Cell[Value]
    scope: Record
    functions: Record  # a shell's, which don't share names with its variables
    env: Record
    stops_on_error: Cell[Value]  # `set -e`
    out: Cell[Value] | None = None  # what it has printed, if anything will read that
    elsewhere: bool = False
    depth: int = 0
    exits: Landing | None = None
    command_lines: dict[tuple[str, ...], List] = field(default_factory=dict)  # such as `sys.argv`, by their start
    modules: dict[str, Record] = field(default_factory=dict)
    deferred: dict[object, Callable[[], object]] = field(default_factory=dict)  # traps and callbacks, run at the end
    traps: list[object] = field(default_factory=list)  # the keys of those that end with the subshell that set them
    history: dict[str, list[Value]] = field(default_factory=dict)  # all that each shell variable has held
    set_at_exit: float = inf  # how many of those there were at the first `exit` after a trap was set
    listeners: dict[object, dict[object, Listener]] = field(default_factory=dict)  # by place, then by what they see
    generators: dict[List, Listener] = field(default_factory=dict)  # that are being gone through, by their results
    settlings: int = 0  # how often they have been brought up to date
    ascent: Ascent | None = None  # what they were followed with then
    hindsight: bool = False  # in a trap, which may run at any time
    exported: set[str] = field(default_factory=set)  # on any path
    may_drop_exports: bool = False  # in a command that `sudo` or `env` runs
    last_status: Value = True  # of its last command
    substitution_status: Value = True  # of the last command whose output it took


@dataclass(slots=True)
class Context:
    """How many constructs of each kind lie around the code in hand, across calls."""

    testing: int = 0  # conditions, where a failure doesn't stop the script
    branching: int = 0  # code that may not run
    nested: int = 0  # commands that run other commands
    awaited: bool = False  # the call in hand is waited for at once
    doubt: str = ""  # why the code in hand may be run, if we never saw that it is
    catching: Landing | None = None  # the innermost `try`
    overwritten: list[tuple[Cell[Any], Item]] | None = None  # in fields and lists, by the listener in hand
    interrupted: Frame | None = None  # by a listener that catches up, so that a call of it is no recursion
