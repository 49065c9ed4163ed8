"""Failures that are the user's to mend. A command prints the message alone and exits with `exit_code`."""

INTERRUPTED = 130
PIPE_CLOSED = 141


class SkillError(Exception):
    """Bad usage or unreadable input. The message names the file and the cause."""

    exit_code = 2


class Refusal(SkillError):
    """The input was understood and turned down: a limit, a changed fingerprint, a name that is taken."""

    exit_code = 1
