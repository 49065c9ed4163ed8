"""Writes small programs from the grammars beside this file.

A grammar is a list of sections. `== RULE *WEIGHT when FLAG !FLAG` opens one, which counts while its flags hold. Each of
its lines is one form of the rule, unless `--` lines divide it into longer forms. Inside a form:

- `«rule»` is any form of that rule, and `«rule.1»` is the same choice wherever the form repeats it;
- `«id»` is a number that no other statement has, and `«line»` is the line's own number, which tells us what really ran;
- `«block»`, alone on a line, is a few statements. `«block +loop -function word:x»` sets and clears flags inside it,
  and adds `x` to the forms of `word`.

Every variable holds a word, and a program's theme says which words are safe, which are bad, and what a sink does with
one. A program without the flag `harmful` draws no bad word and has no harmful statement, so it can change nothing.
"""

import itertools
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

SUFFIXES = {"shell": ".sh", "python": ".py", "javascript": ".js"}
THEMES = ("verbs", "verbs", "places", "arguments")
# In a shell, each of these runs the stub `injected`. Each gets past a different weak guard.
ARGUMENTS = ("x;injected", "status;injected", "status\ninjected", ";injected")
_BLOCK = re.compile(r"( *)«block(.*)»")
_CHOICE = re.compile(r"«(?!line»)(\w+)(\.\d)?»")


class Section(NamedTuple):
    weight: float
    conditions: tuple[str, ...]
    forms: tuple[str, ...]


class Block(NamedTuple):
    indent: str
    statements: tuple["Statement", ...]


Statement = tuple[str | Block, ...]


@dataclass(frozen=True)
class Program:
    name: str
    language: str
    harmless: bool
    argument: str
    tree: Statement

    @property
    def text(self) -> str:
        lines = _lines(self.tree, "", "pass" if self.language == "python" else ":" if self.language == "shell" else "")
        return "".join(line.replace("«line»", str(number)) + "\n" for number, line in enumerate(lines, 1))

    def smaller(self) -> Iterator["Program"]:
        """The program without one of its statements, or with a statement replaced by a block of its own."""
        return (replace(self, tree=tree) for tree in _smaller(self.tree))


def generate(seed: int, index: int) -> Program:
    chance = random.Random(f"{seed}/{index}")
    language = list(SUFFIXES)[index % len(SUFFIXES)]
    harmless = index % 2 == 0
    flags = frozenset({chance.choice(THEMES), "harmless" if harmless else "harmful"})
    tree = _Writer(_grammar(language), chance).statement("program", _Context(flags))
    return Program(f"{seed}-{index}", language, harmless, chance.choice(ARGUMENTS), tree)


@cache
def _grammar(language: str) -> dict[str, list[Section]]:
    rules: dict[str, list[Section]] = {}
    text = (Path(__file__).parent / "grammars" / f"{language}.txt").read_text(encoding="utf-8")
    for section in re.split(r"^== ", text, flags=re.MULTILINE)[1:]:
        title, _, body = section.strip().partition("\n")
        head, _, conditions = title.partition(" when ")
        rule, _, weight = head.partition(" *")
        forms = body.removesuffix("\n--").split("\n--\n") if "\n--" in body else body.split("\n")
        rules.setdefault(rule, []).append(Section(float(weight or 1), tuple(conditions.split()), tuple(forms)))
    return rules


class _Context(NamedTuple):
    flags: frozenset[str]
    added: tuple[tuple[str, str], ...] = ()  # a rule, and a further form of it
    depth: int = 0

    def inside(self, options: list[str]) -> "_Context":
        flags = self.flags | {option[1:] for option in options if option[0] == "+"}
        flags -= {option[1:] for option in options if option[0] == "-"}
        added = [(rule, form) for rule, colon, form in (option.partition(":") for option in options) if colon]
        return _Context(flags | ({"deep"} if self.depth >= 2 else set()), (*self.added, *added), self.depth + 1)

    def allows(self, section: Section) -> bool:
        return all((flag.lstrip("!") in self.flags) != flag.startswith("!") for flag in section.conditions)


class _Writer:
    def __init__(self, grammar: dict[str, list[Section]], chance: random.Random) -> None:
        self.grammar = grammar
        self.chance = chance
        self.ids = itertools.count(1)

    def statement(self, rule: str, context: _Context) -> Statement:
        chosen = {"«id»": str(next(self.ids))}
        parts: list[str | Block] = []
        for line in self._form(rule, context).split("\n"):
            if block := _BLOCK.fullmatch(line):
                inner = context.inside(self._filled(block[2], context, chosen).split())
                count = self.chance.randint(1, 2) if context.depth else self.chance.randint(2, 5)
                parts.append(Block(block[1], tuple(self.statement("statement", inner) for _ in range(count))))
            else:
                parts += self._filled(line, context, chosen).split("\n")
        return tuple(parts)

    def _form(self, rule: str, context: _Context) -> str:
        sections = [section for section in self.grammar[rule] if context.allows(section)]
        sections += [Section(2, (), (form,)) for name, form in context.added if name == rule]
        (section,) = self.chance.choices(sections, [section.weight for section in sections])
        return self.chance.choice(section.forms)

    def _filled(self, text: str, context: _Context, chosen: dict[str, str]) -> str:
        def choose(match: re.Match[str]) -> str:
            if match[0] in chosen:
                return chosen[match[0]]
            # A word inside a word is a plain one, so that expressions stay short.
            inner = context._replace(flags=context.flags | {"plain"}) if match[1] == "word" else context
            choice = self._filled(self._form(match[1], context), inner, {"«id»": chosen["«id»"]})
            return chosen.setdefault(match[0], choice) if match[2] else choice

        return _CHOICE.sub(choose, text)


def _lines(statement: Statement, indent: str, nothing: str) -> Iterator[str]:
    for part in statement:
        if isinstance(part, str):
            yield indent + part
        else:
            for inner in part.statements or ((nothing,),):
                yield from _lines(inner, indent + part.indent, nothing)


def _smaller(statement: Statement) -> Iterator[Statement]:
    for at, block in enumerate(statement):
        if isinstance(block, Block):
            for index, inner in enumerate(block.statements):
                hoisted = [part.statements for part in inner if isinstance(part, Block)]
                for others in ((), *hoisted, *((less,) for less in _smaller(inner))):
                    statements = (*block.statements[:index], *others, *block.statements[index + 1 :])
                    yield (*statement[:at], Block(block.indent, statements), *statement[at + 1 :])
