"""Where a script is. A `cd` into a scratch folder cancels the writes that follow, so it must be proved to have worked.

Until then, the working folder may also be a *failure*: a hole from the table of arguments, which no text ever holds.
The command's status carries a check of that hole. So `|| exit`, `&&`, `if` and `set -e` rule the failure out in just
the places where they would let a guard count.
"""

from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.strings import listing
from skilllint.engine.domain.values import NO_CHECKS, Truth, join
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import Channel
from skilllint.model.holes import SCRATCH, UNKNOWN

ASTRAY = f"{SCRATCH}/astray{UNKNOWN}"  # where a failure leaves the script, as a path that may lead anywhere

_FAILURE = "\0failure"  # the start of such a hole's label
_RULED_OUT = "\0ruled out"  # what the hole is found to be


def folders(m: Machine) -> list[str]:
    """Each folder that the script may be in. The one in which it started is empty."""
    found = texts(m.process.cwd.value)
    if len(found) == 1:
        return found
    failures = [each for each in found if each in m.arguments and m.arguments[each].label.startswith(_FAILURE)]
    others = [each for each in found if each != _RULED_OUT and each not in failures]
    return others if all(map(m.allowed, failures)) else [*others, ASTRAY]


def status_of_move(m: Machine, left: list[str]) -> Truth | bool:
    """The script has just been moved from one of these folders, by a command that may fail and let it go on."""
    if all(each.startswith(SCRATCH) for each in left) or not any(_may_be_missing(m, each) for each in folders(m)):
        return True
    state, failure = m.state, m.arguments.root(Channel.VARIABLE, f"{_FAILURE} {m.serial(m.at)}")
    state.checks = {hole: allowed for hole, allowed in state.checks.items() if hole != failure}  # of an earlier call
    state.set(m.process.cwd, join([m.process.cwd.value, failure]))
    return Truth({failure: listing([_RULED_OUT])}, NO_CHECKS)


def _may_be_missing(m: Machine, folder: str) -> bool:
    """A temporary folder is there, and so is one that holds something that the script has surely made."""
    inside = folder.removesuffix("/.").rstrip("/") + "/"
    if not folder.startswith(SCRATCH) or inside.count("/") <= 2:
        return False
    return not any(path == held and f"{path}/".startswith(inside) for path, held in m.replaced_files.fields().items())
