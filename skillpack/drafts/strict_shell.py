"""The strict second reading of a command line. It refuses all but commands, pipes, chains, redirections and `for`.

This is the only module that uses bashlex, which is under the GPL, version 3 or later. It is trusted for where words and
commands begin and end. Its own removal of quotes differs from bash's, so words are given as they are written.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import bashlex

from skillpack.drafts.plan import Unfit

Node = Any

NEEDS_SHELL = "needs a shell for "


class Redirection(NamedTuple):
    descriptor: int | None
    operator: str
    target: str | int  # a word, or another descriptor


class Written(NamedTuple):
    """A command, or with a `body` the loop `for variable in words`."""

    joiner: str
    words: tuple[str, ...]
    redirections: tuple[Redirection, ...]
    variable: str = ""
    body: "tuple[Written, ...]" = ()


def parse(line: str) -> tuple[Written, ...]:
    line = line.strip()
    try:
        trees = bashlex.parse(line)
    except Exception:  # besides its own errors, bashlex raises built-in ones on syntax that it doesn't know
        raise Unfit("is not a plain command line that the strict parser can read") from None
    if len(trees) == 1 and trees[0].kind == "compound" and len(trees[0].list) == 3 and not trees[0].redirects:
        trees = trees[0].list[1:2]  # brackets round the whole line
    return tuple(written for tree in trees for written in _commands(tree, ";", line))


def _commands(node: Node, joiner: str, line: str) -> Iterator[Written]:
    if node.kind == "command":
        words = tuple(line[slice(*part.pos)] for part in node.parts if part.kind != "redirect")
        yield Written(joiner, words, tuple(_redirection(part, line) for part in node.parts if part.kind == "redirect"))
    elif node.kind == "compound" and node.list[0].kind == "for":
        yield _loop(node, joiner, line)
    elif node.kind in ("list", "pipeline"):
        for part in node.parts:
            if part.kind in ("operator", "pipe"):
                joiner = (part.op if part.kind == "operator" else part.pipe).replace("\n", ";")
                if joiner not in (";", "&&", "||", "|"):
                    raise Unfit("leaves a job in the background" if joiner == "&" else NEEDS_SHELL + f"`{joiner}`")
            else:
                yield from _commands(part, joiner, line)
    else:
        raise Unfit(NEEDS_SHELL + "a condition, a group, a function or a loop other than `for`")


def _loop(node: Node, joiner: str, line: str) -> Written:
    _, variable, *rest, body, _ = node.list[0].parts
    words = tuple(line[slice(*part.pos)] for part in rest if part.kind == "word")
    if not words:
        raise Unfit(NEEDS_SHELL + "a loop over its arguments")
    redirections = tuple(_redirection(part, line) for part in node.redirects)
    return Written(joiner, words, redirections, variable.word, tuple(_commands(body, ";", line)))


def _redirection(node: Node, line: str) -> Redirection:
    if node.type.startswith("<<"):
        raise Unfit("has inline input, in a here-document")
    target = node.output if isinstance(node.output, int | str) else line[slice(*node.output.pos)]
    return Redirection(node.input, node.type, target)
