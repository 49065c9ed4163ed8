"""From a host's event to the answer that it takes. Nothing here needs the command line's library."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from skilllint.gate.quick import runs_no_skill
from skilllint.hooks import HOOKS
from skilllint.hooks.hook import GATE_PREFIX
from skilllint.model.errors import SkillError
from skilllint.model.records import NamedTuple
from skilllint.model.suggestions import one_of

# The hosts block on this code alone. Every other failure of ours ends with it too, so the gate fails closed.
BLOCK = SkillError.exit_code


class Answer(NamedTuple):
    exit_code: int = 0
    output: str = ""  # for stdout
    reason: str = ""  # for stderr


def answer(host: str, skills: Sequence[Path] = (), config: Path | None = None, *, may_ask: bool = True) -> Answer:
    read_call, skill_folders, question = HOOKS[one_of("host", host, HOOKS)]
    try:
        call = read_call()
        if runs_no_skill(call, config):
            return Answer()
        from skilllint.gate.places import Places
        from skilllint.gate.verdict import objections

        places = Places([call.cwd], chain((folder.absolute() for folder in skills), skill_folders(call.cwd)))
        found = [*objections(call, places, host, config)]
    except Exception as error:  # a Refusal's own exit code would let the call through
        from skilllint.model.faults import debugging

        if debugging():
            raise
        cause = error if isinstance(error, SkillError | OSError) else f"internal error: {error!r}"
        return Answer(BLOCK, reason=f"{GATE_PREFIX}Blocked. This call can't be checked: {cause}")
    if not found:
        return Answer()
    reason = "\n".join(objection.reason for objection in found)
    if question and may_ask and call.can_ask and not any(objection.blocks for objection in found):
        return Answer(output=question(f"{GATE_PREFIX}{reason}") + "\n")
    return Answer(BLOCK, reason=f"{GATE_PREFIX}Blocked. {reason}")
