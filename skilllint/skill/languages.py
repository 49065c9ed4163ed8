"""Which files are scripts, and in what language."""

import posixpath
import re

ANALYSED = frozenset({"shell", "python", "javascript", "typescript", "csharp"})

_EXTENSIONS = {
    "shell": ".sh .bash .zsh .ksh .dash .command",
    "python": ".py .pyw",
    "javascript": ".js .mjs .cjs .jsx",
    "typescript": ".ts .mts .cts .tsx",
    "csharp": ".cs .csx",
    "powershell": ".ps1 .psm1",
    "batch": ".bat .cmd",
    "ruby": ".rb",
    "perl": ".pl .pm",
    "php": ".php",
    "lua": ".lua",
    "r": ".r",
    "julia": ".jl",
    "go": ".go",
    "rust": ".rs",
    "java": ".java",
    "kotlin": ".kts",
    "groovy": ".groovy",
    "swift": ".swift",
    "fish": ".fish",
    "nushell": ".nu",
    "tcl": ".tcl .exp",
    "awk": ".awk",
    "applescript": ".applescript .scpt",
    "vbscript": ".vbs",
    "compiled": ".exe .pyc .jar .wasm .so .dll .dylib .node",
}
_INTERPRETERS = {
    "shell": "sh bash zsh ksh dash ash",
    "python": "python pypy uv uvx pipx",
    "javascript": "node nodejs",
    "typescript": "deno bun tsx ts-node",
    "csharp": "dotnet dotnet-script",
}
_BY_EXTENSION = {extension: language for language, listed in _EXTENSIONS.items() for extension in listed.split()}
_BY_INTERPRETER = {name: language for language, listed in _INTERPRETERS.items() for name in listed.split()}
_EXECUTABLE_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#!([^\r\n]{1,200})")


def language_of(path: str, data: bytes) -> str | None:
    """Name the language of a script, by its extension or else its shebang. None for any other file."""
    if language := _BY_EXTENSION.get(posixpath.splitext(path)[1].lower()):
        return language
    if data.startswith(_EXECUTABLE_MAGIC):
        return "compiled"
    name = interpreter_of(data)
    return _BY_INTERPRETER.get(name, name) if name else None


def interpreter_of(data: bytes) -> str | None:
    """The program that a shebang starts, without its folder or version: `python` for `/usr/bin/env python3.12`."""
    shebang = _SHEBANG.match(data)
    if not shebang:
        return None
    names = (posixpath.basename(word) for word in shebang[1].decode(errors="replace").split())
    programs = (name for name in names if name not in ("env", "npx") and name[:1].isalpha() and "=" not in name)
    return next(programs, "").rstrip("0123456789.") or None
