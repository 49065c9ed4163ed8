"""What is checked in a plugin. A hook that writes is no fault, so it gives an ability and no finding."""

from collections.abc import Iterator

from skilllint.checks.files import crlf_script
from skilllint.checks.hidden_text import hidden_text
from skilllint.checks.secrets import secret
from skilllint.checks.subject import Check, Subject
from skilllint.model.findings import Finding, Severity
from skilllint.model.records import replace
from skilllint.skill.plugin import plugin_parts


def own_files(subject: Subject) -> Iterator[Finding]:
    """A plugin is often a whole repository, of which only these files reach the model or get run."""
    plugin, scripts = subject.skill, subject.facts.scripts
    parts = plugin_parts(plugin)
    yield from parts.problems
    yield from (finding for page in parts.pages for finding in subject.target.findings(page))
    paths = {
        *parts.files,
        *(script.path for script in scripts),
        *(load.path for each in scripts for load in each.loads),
    }
    own = replace(plugin, files={path: file for path, file in plugin.files.items() if path in paths})
    for check in (secret, hidden_text, crlf_script):
        yield from check(subject._replace(skill=own))


def missing_script(subject: Subject) -> Iterator[Finding]:
    unread = tuple(f"{file.path}/" for file in subject.skill.unread)
    for load in dict.fromkeys(load for script in subject.facts.scripts for load in script.loads):
        if not load.found and not f"{load.path}/".startswith(unread):
            message, help = f"the plugin has no file `{load.path}`", "add the file, or correct the path"
            yield Finding("missing-file", Severity.ERROR, load.span, message, help)


CHECKS: tuple[Check, ...] = (own_files, missing_script)
