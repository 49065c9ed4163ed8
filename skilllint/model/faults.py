"""Our own failures. Each becomes a finding, so that it fails the run and hides nothing else."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from skilllint.model.findings import Finding, Severity, Span

INTERNAL_ERROR = "internal-error"


def debugging() -> bool:
    return bool(os.environ.get("SKILLLINT_DEBUG"))


def internal_error(span: Span, cause: str) -> Finding:
    message = f"skilllint failed here, so the check is incomplete: {cause}"
    return Finding(INTERNAL_ERROR, Severity.ERROR, span, message, "run again with SKILLLINT_DEBUG=1, and report it")


@contextmanager
def guarded(span: Span, faults: list[Finding]) -> Iterator[None]:
    """Add any exception in the block to `faults`, and go on."""
    try:
        yield
    except Exception as error:
        if debugging():
            raise
        faults.append(internal_error(span, f"{type(error).__name__}: {error}"))
