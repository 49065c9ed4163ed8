"""Where another shell differs from bash in a way that a finding depends on."""

from functools import lru_cache

from skilllint.engine import ir
from skilllint.engine.machine.machine import Machine
from skilllint.engine.source import Source
from skilllint.languages.shell import nodes
from skilllint.model.regexes import regex

_ZSH_SHEBANG = regex(r"#!.*\bzsh\b")
_ACTS_AS_SH = regex(r"(?i)sh_?word_?split|glob_?subst|\bemulate\b.*\b(?:ba|k)?sh\b|\b(?:set|zsh) +-\w*y")


def stays_whole(m: Machine, expansion: ir.Expr) -> bool:
    """zsh neither splits nor globs a variable unless it is asked to, as in `${=x}`. It does split `$(...)`."""
    source = m.frame.source
    is_plain = isinstance(expansion, nodes.Expansion) and not source.at(_position(expansion)).startswith(
        ("${=", "${~", "${(")
    )
    return is_plain and source.path == m.process.path and _is_zsh(source)


def _position(expansion: nodes.Expansion) -> ir.Position:
    return (expansion if isinstance(expansion, nodes.Variable) else expansion.variable).at


@lru_cache(maxsize=8)
def _is_zsh(source: Source) -> bool:
    """Hosts give a `.sh` file to bash, whatever its first line says."""
    if source.origin or source.path.endswith((".sh", ".bash")):
        return False
    named = _ZSH_SHEBANG.match(source.text) if source.text.startswith("#!") else source.path.endswith(".zsh")
    return bool(named) and not _ACTS_AS_SH.search(source.text)
