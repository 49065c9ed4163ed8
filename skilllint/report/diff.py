"""A file's change as a unified diff that `git apply` takes."""

import io

from skilllint.report.terminal import paint, printable

_STYLES = {"+": "added", "-": "removed", "@": "note"}


def render_diff(path: str, old: bytes, new: bytes, *, colour: bool = False) -> str:
    from difflib import unified_diff

    lines = []
    name = path + "\t" * (" " in path)  # as git does, or `patch` would end the name at its space
    for line in unified_diff(_lines(old), _lines(new), f"a/{name}", f"b/{name}"):
        text = line.removesuffix("\n").removesuffix("\r") if line.endswith("\n") else line
        ending = line[len(text) :] or "\n\\ No newline at end of file\n"
        # A BOM is harmless where it belongs, and the patch needs it.
        mark, bom, rest = (text[0], "\ufeff", text[2:]) if text[1:2] == "\ufeff" else ("", "", text)
        shown = mark + bom + printable(rest)
        lines.append((paint(shown, _STYLES[line[0]], colour) if line[0] in _STYLES else shown) + ending)
    return "".join(lines)


def _lines(data: bytes) -> list[str]:
    return [line.decode(errors="surrogateescape") for line in io.BytesIO(data)]
