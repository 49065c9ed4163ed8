"""Adds our hooks to a pre-commit configuration, and changes none of its lines."""

from collections.abc import Sequence
from contextlib import suppress
from textwrap import indent

import yaml

CONFIG_FILE = ".pre-commit-config.yaml"

# They run the installed commands, since we can't know which repository and revision those came from.
_HOOK = """\
    - id: {id}
      name: {id}
      entry: {entry}
      language: system
      types: []
      always_run: true
      require_serial: true
"""


def hooks_entry(baseline_arguments: Sequence[str] = ()) -> str:
    """An item for the `repos` list. A baseline that is given as an argument is one that only `check` can take."""
    check = _HOOK.format(id="skilllint", entry=" ".join(("skilllint check", *baseline_arguments, "--pre-commit")))
    build = _HOOK.format(id="skillpack-check", entry="skillpack build --dry-run --pre-commit")
    return f"- repo: local\n  hooks:\n{check}      verbose: true\n{'' if baseline_arguments else build}"


def has_our_hook(data: bytes) -> bool:
    with suppress(yaml.YAMLError, RecursionError, TypeError, KeyError):
        hooks = (hook for repo in yaml.safe_load(data)["repos"] for hook in repo["hooks"])
        return any(hook["id"] in ("skilllint", "skilllint-fix") for hook in hooks)
    return False


def with_entry(data: bytes, entry: str) -> bytes | None:
    """The configuration with `entry` at the end of `repos`. None unless it reads back as just that."""
    with suppress(yaml.YAMLError, RecursionError, TypeError, KeyError, ValueError, AttributeError, StopIteration):
        text, before = data.decode(), yaml.safe_load(data)
        root = yaml.compose(text)
        repos = next(value for key, value in (root.value if root else ()) if key.value == "repos")
        lines = text.splitlines(keepends=True)
        end = repos.end_mark.line + bool(repos.end_mark.column)
        while end > 1 and (not lines[end - 1].strip() or lines[end - 1].startswith("#")):
            end -= 1  # a comment at the margin belongs to what follows
        newline = "\r\n" if lines[0].endswith("\r\n") else "\n"
        added = indent(entry, " " * repos.start_mark.column if repos.value else "  ").replace("\n", newline)
        head = "".join(lines[:end])
        after = head + newline * (not head.endswith("\n")) + added + "".join(lines[end:])
        if yaml.safe_load(after) == before | {"repos": [*(before["repos"] or ()), *yaml.safe_load(entry)]}:
            return after.encode()
    return None
