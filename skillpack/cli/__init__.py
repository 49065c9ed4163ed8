"""The `skillpack` command."""

from collections.abc import Callable, Mapping

from skilllint.report import console
from skilllint.report.hook_words import HookCommand
from skillpack.cli import authoring, build, drafts, push, receive, run, versions

COMMANDS: Mapping[str, Callable[..., None]] = {
    "build": build.build,
    "fingerprint": build.fingerprint,
    "push": push.push,
    "verify": receive.verify,
    "diff": versions.diff,
    "lock": versions.lock,
    "import": receive.import_skill,
    "new": authoring.new,
    "list": authoring.list_skills,
    "show": authoring.show,
    "run": run.run,
    "convert": drafts.convert,
    "review": drafts.review,
    "enable": drafts.enable,
    "rename": drafts.rename,
    "discard": drafts.discard,
}

app = console.make_app("skillpack", "Build, move, approve and try the skills of an AI assistant.")
for name, command in COMMANDS.items():
    app.command(name, cls=HookCommand if name == "build" else None)(command)


def main() -> None:
    console.run(app)
