"""The escapes that bash decodes, which differ from one place to another."""

import re

from skilllint.engine.literals import Escapes, unescaped

_LETTERS = "abeEfnrtv\\"
_HEX = "xH{1,2}|uH{1,4}|UH{1,8}"

IN_FORMAT = Escapes(_LETTERS + "'\"?", _HEX + "|[0-7]{1,3}", keeps_unknown=True, wraps_octal=True)  # of `printf`
IN_QUOTES = IN_FORMAT._replace(codes=IN_FORMAT.codes + r"|x\{H{1,2}\}|c[A-Za-z]")  # $'...'
_ECHOED = Escapes(_LETTERS, _HEX + "|0[0-7]{0,3}", keeps_unknown=True, wraps_octal=True)


def echoed(text: str) -> str:
    """What `echo -e` prints, which ends at `\\c`."""
    return unescaped(re.sub(r"(?s)(\\[^c])|\\c.*", r"\1", text), _ECHOED)
