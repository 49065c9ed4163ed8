"""The strict second reading of a command line. It refuses whatever is more than words, pipes, chains and redirections.

This is the only module that uses bashlex, which is under the GPL, version 3 or later.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import bashlex

from skillpack.drafts.plan import NULL_DEVICE, PlainWord, Plan, Stage, Unfit

Node = Any

_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.""", re.DOTALL)
_LITERAL = re.compile(r"""'[^']*'|\\.|(?P<double>"(?:[^"\\]|\\.)*")""", re.DOTALL)
_EXPANSION = re.compile(r"`|\$[\w{(\[@*#?$!-]")
_BRACES = re.compile(r"\{[^{}]*(,|\.\.)[^{}]*\}")
_WILDCARD = re.compile(r"[*?]|\[.+\]")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_DECLARATIONS = ("export", "declare", "local", "readonly", "unset")
_NEEDS_SHELL = "needs a shell for "


def read_stages(line: str) -> Plan:
    """Assignments in front of a command stay as its first words; `assignments` counts them."""
    try:
        trees = bashlex.parse(line.strip())
    except Exception:  # besides its own errors, bashlex raises built-in ones on syntax that it doesn't know
        raise Unfit("is not a plain command line that the strict parser can read") from None
    if len(trees) == 1 and trees[0].kind == "compound" and len(trees[0].list) == 3 and not trees[0].redirects:
        trees = trees[0].list[1:2]  # brackets round the whole line
    return tuple(stage for tree in trees for stage in _stages(tree, ";", line.strip()))


def assignments(stage: Stage) -> int:
    return next((at for at, text in enumerate(stage.texts) if not _ASSIGNMENT.match(text)), len(stage.words))


def _stages(node: Node, joiner: str, line: str) -> Iterator[Stage]:
    if node.kind == "command":
        yield _stage(node, joiner, line)
        return
    if node.kind not in ("list", "pipeline"):
        raise Unfit(_NEEDS_SHELL + "a loop, condition, group or function")
    for part in node.parts:
        if part.kind in ("operator", "pipe"):
            joiner = (part.op if part.kind == "operator" else part.pipe).replace("\n", ";")
            if joiner not in (";", "&&", "||", "|"):
                raise Unfit("leaves a job in the background" if joiner == "&" else _NEEDS_SHELL + f"`{joiner}`")
        else:
            yield from _stages(part, joiner, line)


def _stage(node: Node, joiner: str, line: str) -> Stage:
    stage = Stage(tuple(_word(part, line) for part in node.parts if part.kind != "redirect"), joiner)
    if assignments(stage) == len(stage.words) or stage.texts[0] in _DECLARATIONS:
        raise Unfit(_NEEDS_SHELL + "a variable, or a redirection with no command")
    for part in node.parts:
        if part.kind == "redirect":
            stage = _redirected(stage, part, line)
    return stage


def _redirected(stage: Stage, node: Node, line: str) -> Stage:
    if node.type.startswith("<<"):
        raise Unfit("has inline input, in a here-document")
    target = node.output if isinstance(node.output, int | str) else _word(node.output, line)
    match node.input, node.type, target:
        case 2, ">&", 1:
            return replace(stage, stderr="merged")
        case 2, ">" | ">>", PlainWord(text) if text == NULL_DEVICE:
            return replace(stage, stderr="dropped")
        case None | 0, "<", PlainWord(glob=False) as file:
            return replace(stage, stdin=file)
        case None | 1, ">" | ">>" | "&>", PlainWord(glob=False) as file if (
            not stage.stdout and stage.stderr != "merged"
        ):
            if not file.text.startswith("/dev/") or file.text == NULL_DEVICE:
                stderr = "merged" if node.type == "&>" else stage.stderr
                return replace(stage, stdout=file, append=node.type == ">>", stderr=stderr)
    raise Unfit(_NEEDS_SHELL + "its redirection")


def _word(node: Node, line: str) -> PlainWord:
    source = line[slice(*node.pos)]
    expanding = _LITERAL.sub(lambda found: re.sub(r"\\.", "_", found["double"] or "_"), source)
    bare = _QUOTED.sub("_", source)
    if _EXPANSION.search(expanding) or re.search(r"[<>]\(|\$_", bare):  # `$_` is what became of `$"..."`
        raise Unfit(_NEEDS_SHELL + "a variable or a substitution, whose value the log doesn't hold")
    if _BRACES.search(bare) or re.search(r"[=:]~", bare):
        raise Unfit(_NEEDS_SHELL + "brace or tilde expansion")
    if not node.word.isprintable() and node.word:
        raise Unfit("has a line break or a control character in a word")
    glob = bool(_WILDCARD.search(bare)) and "://" not in node.word
    if glob and (_WILDCARD.match(bare) or bare != source):
        raise Unfit(_NEEDS_SHELL + "a wildcard that is partly quoted, or whose matches could be taken for options")
    return PlainWord(node.word, home=bare.startswith("~"), glob=glob)
