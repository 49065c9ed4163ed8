"""Runs the shell's grammar, which a crafted script can keep busy for ever.

Each `|` is ambiguous to it, and so is a line end after two of them. Some chains of pipelines then take nearly twice as
long for each further `|`, all in one step of the parser, which nothing can interrupt.
"""

from tree_sitter import Range, Tree

from skilllint.engine import limits
from skilllint.engine.syntax import grammar_of, parse, rehearse


def parse_bash(data: bytes, ranges: list[Range] | None = None) -> Tree:
    start = ranges[0].start_byte if ranges else 0
    # Those in strings and comments count too, since only the parser could tell them apart.
    if data.count(b"|", start) - 2 * data.count(b"||", start) > limits.UNREHEARSED_PIPES:
        rehearse(data, grammar_of("shell"), ranges)
    return parse(data, grammar_of("shell"), ranges)
