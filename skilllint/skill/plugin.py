"""What a Claude Code plugin has the host run: hooks, servers, monitors, and its commands and agents.

Each kind has a usual place, and a key in the manifest that names more or holds them itself. Both are always read. The
JSON is searched for commands at any depth, so that a shape which we don't know hides none.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from skilllint.model.abilities import ANY_HOST
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.grants import Grant
from skilllint.model.records import NamedTuple, dataclass, field, replace
from skilllint.model.regexes import regex
from skilllint.model.snippets import Snippet
from skilllint.skill.body import snippets
from skilllint.skill.grants import grants, grants_in
from skilllint.skill.header import Header, Keys
from skilllint.skill.json_reader import read_json
from skilllint.skill.model import Skill, SkillFile, Unread


class _Kind(NamedTuple):
    noun: str
    usual_file: str


_RUNNERS = {
    "hooks": _Kind("hook", "hooks/hooks.json"),
    "mcpServers": _Kind("MCP server", ".mcp.json"),
    "lspServers": _Kind("language server", ".lsp.json"),
    "monitors": _Kind("monitor", "monitors/monitors.json"),
    "settings": _Kind("setting", "settings.json"),
}
_PAGES = ("commands", "agents")
_PART_PLACES = (*_PAGES, "hooks", "bin", "monitors", ".claude-plugin", ".mcp.json", ".lsp.json")
_DATA_KEYS = ("env", "headers", "initializationOptions", "settings")  # of a server; it is only given these
_BUNDLES = (".mcpb", ".dxt")
_URL_HOST = regex(r"\w+://(?:[^/?#@]*@)?([\w.-]+)(?::\d+)?(?:[/?#]|$)")
_USER_SETTING = regex(r"(?<=\$\{user_config)\.")


class Connection(NamedTuple):
    """Something automatic that is no command: a hook or a server that is reached over HTTP, or a prompt."""

    what: str
    span: Span
    host: str = ""


@dataclass
class PluginParts:
    pages: list[Skill] = field(default_factory=list)  # the plugin with a command or an agent as its manifest
    snippets: list[Snippet] = field(default_factory=list)
    grants: list[Grant] = field(default_factory=list)
    connections: list[Connection] = field(default_factory=list)
    problems: list[Finding] = field(default_factory=list)  # each hides something that the host may run
    files: set[str] = field(default_factory=set)  # those that were read for all this


def plugin_parts(plugin: Skill) -> PluginParts:
    parts = PluginParts(problems=list(plugin.header.problems), files={plugin.manifest})
    for key, kind in _RUNNERS.items():
        _read_file(plugin, kind.usual_file, kind, parts)
        for keys, value in _declared(plugin, key):
            if not isinstance(value, str):
                _read_commands(plugin.header, value, keys, kind, parts, len(keys))
            elif "://" in value or value.endswith(_BUNDLES):
                message = f"not analysed: the {kind.noun} `{value}` is a bundle"
                span = plugin.value_span(*keys)
                parts.problems.append(Finding("unparsed-script", Severity.WARNING, span, message, "read it yourself"))
            else:
                for path in _named_files(plugin, keys, value, ".json", parts):
                    _read_file(plugin, path, kind, parts)
    for key in _PAGES:
        _read_pages(plugin, key, parts)
    for file in plugin.unread:
        top, _, inner = file.path.partition("/")
        if top in _PART_PLACES and not file.ignored and not (inner and file.kind is Unread.SKIPPED):
            parts.problems.append(_invalid(Span(file.path), f"`{file.path}` {file.reason}"))
    return parts


def _declared(plugin: Skill, key: str) -> Iterator[tuple[Keys, Any]]:
    fields = plugin.header.fields
    for keys, holder in (((key,), fields), (("experimental", key), fields.get("experimental"))):
        value = holder.get(key) if isinstance(holder, Mapping) else None
        if isinstance(value, list):
            yield from (((*keys, index), item) for index, item in enumerate(value))
        elif value:
            yield keys, value


def _named_files(plugin: Skill, keys: Keys, written: str, suffix: str, parts: PluginParts) -> list[str]:
    """The file that the manifest names, or those of that kind in the folder that it names."""
    path = posixpath.normpath(written.removeprefix("${CLAUDE_PLUGIN_ROOT}/"))
    folder = "" if path == "." else f"{path}/"
    if path in plugin.files:
        return [path]
    inside = [name for name in (*plugin.files, *(f"{file.path}/" for file in plugin.unread)) if name.startswith(folder)]
    if not inside:
        parts.problems.append(_invalid(plugin.value_span(*keys), f"the plugin has no file `{path}` that we can read"))
    return [name for name in inside if name.lower().endswith(suffix)]


def _read_file(plugin: Skill, path: str, kind: _Kind, parts: PluginParts) -> None:
    if path in plugin.files and path not in parts.files:
        parts.files.add(path)
        file = plugin.files[path]
        document = read_json(path, file.text)
        parts.problems += document.problems
        if kind.noun == "hook" and file.data.startswith(b"\xef\xbb\xbf"):
            message = f"Claude Code loads no hook from {path}, because it starts with a byte order mark (BOM)"
            parts.problems.append(Finding("invalid-plugin", Severity.WARNING, Span(path), message, "save it without"))
        _read_commands(document, document.fields, (), kind, parts, 0)


def _read_commands(document: Header, value: Any, keys: Keys, kind: _Kind, parts: PluginParts, depth: int) -> None:
    """`depth` is the number of keys that lead to the kind itself."""
    if isinstance(value, Mapping):
        name = next((key for key in keys[depth:] if isinstance(key, str) and key not in _RUNNERS), value.get("name"))
        label = f"the {kind.noun} `{name}`" if name else f"a {kind.noun}"
        for key in ("command", "headersHelper"):
            if isinstance(command := value.get(key), str):
                is_program = key == "command" and ("args" in value or kind.noun.endswith("server"))
                text = _as_line(command, value.get("args")) if is_program else command
                span = document.value_spans[*keys, key]
                inside = span._replace(column=span.column + 1, end_column=span.end_column - 1)
                parts.snippets.append(Snippet(_USER_SETTING.sub("_", text), inside, True, label))
        if isinstance(url := value.get("url"), str):
            host = named[1].lower() if (named := _URL_HOST.match(url)) else ANY_HOST
            parts.connections.append(Connection(f"{label} contacts {host}", document.value_spans[*keys, "url"], host))
        elif isinstance(sort := value.get("type"), str) and kind.noun == "hook" and sort != "command":
            parts.connections.append(
                Connection(f"{label} is of the type `{sort}`", document.value_spans[*keys, "type"])
            )
    children = value.items() if isinstance(value, Mapping) else enumerate(value) if isinstance(value, list) else ()
    is_entry = isinstance(value, Mapping) and isinstance(value.get("command") or value.get("url"), str)
    for place, child in children:
        if not (is_entry and place in _DATA_KEYS):
            _read_commands(document, child, (*keys, place), kind, parts, depth)


def _as_line(program: str, arguments: object) -> str:
    """No shell reads these words, but the host puts `${NAME}` into them."""
    words = (program, *map(str, arguments if isinstance(arguments, list) else ()))
    escaped = (re.sub(r'["`\\]|\$(?!\{[\w.]+(?::-[^{}$`]*)?\})', r"\\\g<0>", word) for word in words)
    return " ".join(word if re.fullmatch(r"[\w@%+:,./-]+", word) else f'"{word}"' for word in escaped)


def _read_pages(plugin: Skill, key: str, parts: PluginParts) -> None:
    paths = [path for path in plugin.files if path.startswith(f"{key}/") and path.lower().endswith(".md")]
    for keys, value in _declared(plugin, key):
        if isinstance(value, str):
            paths += _named_files(plugin, keys, value, ".md", parts)
        for name, entry in value.items() if isinstance(value, dict) else ():
            if isinstance(entry, dict):
                paths += _read_entry(plugin, (*keys, name), entry, parts)
    for path in dict.fromkeys(paths):
        if path not in parts.files and path.lower().endswith(".md"):
            parts.files.add(path)
            parts.pages.append(page := replace(plugin, manifest=path))
            parts.snippets += snippets(page)
            parts.grants += grants(page)
            if key == "commands" and not page.header.fields:  # a header that can't be read may hold grants
                parts.problems += (replace(each, severity=Severity.WARNING) for each in page.header.problems[:1])


def _read_entry(plugin: Skill, keys: Keys, entry: Mapping[str, Any], parts: PluginParts) -> list[str]:
    """A command that the manifest itself describes. Returns the file that has its text, if one does."""
    parts.grants += grants_in(entry.get("allowedTools"), plugin, plugin.value_span(*keys, "allowedTools"))
    if isinstance(content := entry.get("content"), str):
        page = Skill("", None, {"a.md": SkillFile("a.md", content.encode(errors="replace"))}, manifest="a.md")
        span = plugin.value_span(*keys, "content")
        parts.snippets += (snippet._replace(span=span) for snippet in snippets(page))
        parts.grants += (grant._replace(span=span) for grant in grants(page))
    source = entry.get("source")
    return _named_files(plugin, (*keys, "source"), source, ".md", parts) if isinstance(source, str) else []


def _invalid(span: Span, message: str) -> Finding:
    return Finding("invalid-plugin", Severity.ERROR, span, message, "put the file itself in the plugin")
