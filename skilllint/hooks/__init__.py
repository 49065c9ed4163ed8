"""The hosts' pre-tool hooks. They stand apart from `hosts`, so that the gate reads an event without loading a check."""

from collections.abc import Mapping

from skilllint.hooks import claude_code, codex, gemini, lectic, opencode
from skilllint.hooks.hook import Hook

HOOKS: Mapping[str, Hook] = {
    "claude-code": claude_code.HOOK,
    "codex": codex.HOOK,
    "gemini": gemini.HOOK,
    "lectic": lectic.HOOK,
    "opencode": opencode.HOOK,
}
