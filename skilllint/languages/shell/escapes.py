"""The escapes that bash decodes, which differ from one place to another."""

from skilllint.engine.literals import Escapes

_LETTERS = "abeEfnrtv\\"
_HEX = "xH{1,2}|uH{1,4}|UH{1,8}"

IN_FORMAT = Escapes(_LETTERS + "'\"?", _HEX + "|[0-7]{1,3}", keeps_unknown=True, wraps_octal=True)  # of `printf`
IN_QUOTES = IN_FORMAT._replace(codes=IN_FORMAT.codes + r"|x\{H{1,2}\}|c[A-Za-z]")  # $'...'
ECHOED = Escapes(_LETTERS, _HEX + "|0[0-7]{0,3}", keeps_unknown=True, wraps_octal=True)
