"""Hands a finding the proof that its fix needs."""

from skilllint.model.facts import Facts, Quoting
from skilllint.model.findings import Finding
from skilllint.model.records import replace


def with_proof(finding: Finding, facts: Facts) -> Finding:
    """The weakest proof of any entry point counts. One that another script starts may be passed anything."""
    if finding.rule != "unquoted-argument":
        return finding
    started = {load.path for script in facts.scripts for load in script.loads if load.path != script.path}
    proofs = (
        Quoting.UNPROVED if script.path in started or script.gaps else quoting
        for script in facts.scripts
        for span, quoting in script.splits
        if span == finding.span
    )
    return replace(finding, quoting=max(proofs, default=Quoting.UNPROVED).name)
