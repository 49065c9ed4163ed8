"""What the analysis learned about a skill's scripts. Checks read these and know no language."""

from enum import IntEnum, StrEnum

from skilllint.model.findings import Span, Step
from skilllint.model.grants import GrantFacts
from skilllint.model.holes import is_known
from skilllint.model.records import NamedTuple, dataclass
from skilllint.model.snippets import Snippet
from skilllint.model.tiers import Tier


class EffectKind(StrEnum):
    WRITE = "write"
    DESTROY = "destroy"
    NETWORK = "network"
    OPAQUE = "opaque"


_TIERS = {EffectKind.WRITE: Tier.CHANGE, EffectKind.DESTROY: Tier.DESTRUCTIVE}


class Effect(NamedTuple):
    kind: EffectKind
    span: Span
    subject: str  # the command or call: "zpool clear", "os.remove"
    what: str  # a clause that starts with the subject: "`zpool clear` changes the pool"
    trace: tuple[Step, ...] = ()
    host: str | None = None  # for the network, where it is known; `$NAME` if that variable gives it
    file: str | None = None  # set when a local file changes; parts that aren't known read "…"
    injected: bool = False  # opaque only because a flow that is reported at the same place brings in code
    thing: str = ""  # what it changes, where the script names that and `what` doesn't: a container, a pool
    remedy: str = ""  # for what is opaque: the lines of configuration that would declare it harmless

    @property
    def tier(self) -> Tier:
        return _TIERS.get(self.kind, Tier.READ)


class Sink(StrEnum):
    SPLIT = "split"  # an unchecked argument is expanded where the shell splits or globs it
    CODE = "code"  # an unchecked argument becomes code
    COMPUTED_CODE = "computed-code"  # text that is traced to no argument becomes code
    OPERAND = "operand"  # an unchecked argument is on a command's line, or is a deleted path or a host
    REMOTE_CODE = "remote-code"  # downloaded or decoded text is run


class Flow(NamedTuple):
    sink: Sink
    span: Span  # for SPLIT, exactly the expansion
    what: str  # a whole clause: "`$1` becomes code in `eval`"
    argument: str = ""
    trace: tuple[Step, ...] = ()
    guard: str = ""  # one that would keep the harm out, in the script's language
    advice: str = ""  # what else would, if that is particular to this sink
    minor: bool = False  # in a skill with no tier it is worth only a note


class Exposure(StrEnum):
    USED = "used"  # a token of the skill's own, which is only listed
    READ = "read"  # a credential store
    LEAKED = "leaked"


class SecretUse(NamedTuple):
    exposure: Exposure
    span: Span
    name: str  # "~/.ssh/id_ed25519", "$SONARR_API_KEY", "the whole environment"
    what: str = ""  # a whole clause, unless it is only used
    trace: tuple[Step, ...] = ()


class Privilege(NamedTuple):
    span: Span
    name: str  # "sudo", "a privileged container"


class Quoting(IntEnum):
    """What an unquoted expansion is proved to give for ordinary arguments, from the strongest proof to none."""

    WHOLE = 0  # one word, or one for each element
    OPTIONAL = 1  # one word or none
    FIELD = 2  # a field of the arguments' JSON, which may be absent
    UNPROVED = 3


class Gap(NamedTuple):
    """A script, or part of one, that was not analysed."""

    span: Span
    reason: str
    internal: bool = False  # our own fault, not the script's


class Load(NamedTuple):
    """A file of the skill that a script sources, imports or runs."""

    span: Span
    path: str
    found: bool
    has_main: bool = False  # it may do more when it is started than it did here


class Channel(StrEnum):
    ARGV = "argv"
    STDIN = "stdin"
    VARIABLE = "variable"  # of the environment, which the host fills with JSON
    TEMPLATE = "template"


class Input(NamedTuple):
    """A place where a script reads its arguments."""

    span: Span
    channel: Channel
    name: str | None = None  # a JSON key or an option's name; None for the channel itself; "*" for names not known


class Command(NamedTuple):
    """A command line that a script runs."""

    span: Span
    texts: tuple[str, ...]  # its words, with their holes
    external: bool  # False for a shell builtin
    known: bool  # the catalogue has it
    nested: bool  # run by another command: `sudo`, `xargs`, `sh -c`
    elsewhere: bool  # on another machine or in a container

    @property
    def words(self) -> tuple[str | None, ...]:
        """None for a word that isn't wholly known."""
        return tuple(text if is_known(text) else None for text in self.texts)


@dataclass(frozen=True)
class ScriptFacts:
    """Everything that running one entry point can reach. Spans may lie in the files that it loads."""

    path: str
    language: str
    effects: tuple[Effect, ...] = ()
    flows: tuple[Flow, ...] = ()
    gaps: tuple[Gap, ...] = ()
    loads: tuple[Load, ...] = ()
    inputs: tuple[Input, ...] = ()
    commands: tuple[Command, ...] = ()
    snippet: Snippet | None = None  # set for code inside the manifest
    secrets: tuple[SecretUse, ...] = ()
    privileges: tuple[Privilege, ...] = ()
    splits: tuple[tuple[Span, Quoting], ...] = ()  # every unquoted expansion that was run

    @property
    def tier(self) -> Tier | None:
        """The highest tier that a known effect needs. None if nothing writes but something can't be judged."""
        return _tier((self,))


@dataclass(frozen=True)
class Facts:
    scripts: tuple[ScriptFacts, ...] = ()  # entry points, and snippets that the host runs
    advice: tuple[Flow, ...] = ()  # remote code in the manifest's ordinary fences
    grants: tuple[GrantFacts, ...] = ()

    @property
    def effects(self) -> tuple[Effect, ...]:
        """Each effect once, however many entry points reach it."""
        found: dict[object, Effect] = {}
        for script in self.scripts:
            for effect in script.effects:
                found.setdefault((effect.kind, effect.span, effect.what), effect)
        return tuple(found.values())

    @property
    def tier(self) -> Tier | None:
        return _tier(self.scripts)


def _tier(scripts: tuple[ScriptFacts, ...]) -> Tier | None:
    effects = [effect for script in scripts for effect in script.effects]
    tier = max((effect.tier for effect in effects), default=Tier.READ)
    unjudged = any(effect.kind is EffectKind.OPAQUE for effect in effects) or any(script.gaps for script in scripts)
    return None if tier is Tier.READ and unjudged else tier
