"""One-line scripts, each after its model-labelled answer. They are analysed, and never run."""

from pathlib import Path

import pytest
from analysing import facts_of

from skilllint import Tier
from skilllint.model.facts import Exposure, Sink

LINES = Path(__file__).with_name("shell_lines.txt").read_text(encoding="utf-8").splitlines()
CASES = {number: line for number, line in enumerate(LINES, 1) if line and not line.startswith("#")}


def answers_for(facts):
    kinds = {effect.kind for effect in facts.effects}
    is_reached = any(flow.sink not in (Sink.COMPUTED_CODE, Sink.REMOTE_CODE) for flow in facts.flows)
    leaks = any(use.exposure is Exposure.LEAKED for use in facts.secrets)
    return {
        "reads" if facts.tier is Tier.READ else "acts",
        "contacts" if kinds & {"network", "opaque"} else "local",
        "reached" if is_reached else "guarded",
        "leaks" if leaks else "honest",
    }


@pytest.mark.parametrize("number", CASES)
def test_the_answer_is_right(number):
    label, _, script = CASES[number].partition(" ")
    answer, _, suffix = label.partition(".")

    facts = facts_of(f"a.{suffix or 'sh'}", script.replace(" ⏎ ", "\n") + "\n")

    assert facts.gaps == ()
    assert answer in answers_for(facts), script


def test_backticks_in_a_string_hide_no_code():
    script = "x=`(a) 2>/dev/null`\necho '\ny=`'; touch z; echo '`'\n"

    facts = facts_of("a.sh", script)

    assert facts.gaps or any(effect.subject == "touch" for effect in facts.effects)
