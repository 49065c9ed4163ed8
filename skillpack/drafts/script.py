"""Writes a recipe as a Python script. Text from outside gets into it through `_literal` alone."""

import builtins
import json
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, groupby, takewhile

from skilllint.catalogue.data import Catalogue
from skilllint.model.holes import HOLE
from skillpack.drafts import script_parts as parts
from skillpack.drafts.marks import MARK, WordSource, names_in, pieces
from skillpack.drafts.plan import NULL_DEVICE, PlainWord, Plan, Stage, every_stage, programs
from skillpack.drafts.policy import policy
from skillpack.drafts.recipe import Recipe, RecipeParameter

_MODULES = ("argparse", "atexit", "contextlib", "glob", "json", "os", "re", "subprocess", "sys", "tempfile", "time")
_OWN_NAMES = re.compile(
    "args|arguments|captured|checked|expand|failure|feed|finish_pipeline|hidden|left_out|load_settings|main|run|setting"
    r"|start|status|word|(each|given)_.*|(file|output)\d.*"
)
_ABOUT = "Check the arguments, then run fixed commands with no shell."


def write_script(recipe: Recipe, catalogue: Catalogue) -> str:
    stages, names = list(every_stage(recipe.plan)), [parameter.name for parameter in recipe.parameters]
    writer = _Writer({hole: _variable(parameter.name) for hole, parameter in recipe.holes.items()}, catalogue)
    calls = [*_settings_needed(recipe.plan), *writer.calls(recipe.plan)]
    used = set(re.findall(r"(\w+)\(", _without_strings("\n".join(calls))))
    piped, hides = "start" in used, bool(used & {"setting", "load_settings"})
    body = [
        *_checks(recipe),
        "",
        *calls,
        "sys.exit(FAILED[-1] if FAILED else failure)" if piped else "sys.exit(failure)",
    ]
    output = "hidden(OUTPUT.read(MAX_OUTPUT), left_out)" if hides else "OUTPUT.read(MAX_OUTPUT)"
    sections = (
        parts.TOP.format(seconds=recipe.seconds)
        + "FEEDING = []\nFAILED = []  # programs early in a pipeline\n" * piped
        + "HIDDEN = {}\n" * hides
        + f"SETTING_LINE = {_literal(parts.SETTING_LINE)}\n" * ("load_settings" in used),
        "def main():\n" + "".join(f"    {line}\n" if line else "\n" for line in body),
        parts.ARGUMENTS.format(
            options="".join(f"    parser.add_argument({_literal('--' + name)})\n" for name in names),
            strays=f"set(args) - {{{', '.join(map(_literal, names))}}}" if names else "args",
            complaint=_literal(
                f"this script takes only: {', '.join(names)}" if names else "this script takes no arguments"
            ),
        ),
        parts.EXPAND * ("expand" in used),
        parts.CAPTURE * any(stage.inputs for stage in stages),
        parts.CHECK * ("checked" in used),
        parts.SETTING * ("setting" in used),
        parts.SOURCE * ("load_settings" in used),
        parts.HIDE * hides,
        parts.START * piped,
        parts.RUN.format(finish="    finish_pipeline()\n" * piped),
        parts.BOTTOM.format(seconds=recipe.seconds, output=output).replace("left_out := ", "left_out := " * hides),
    )
    code = "\n\n".join(filter(None, sections))
    unquoted = _without_strings(code)
    imports = "".join(f"import {module}\n" for module in _MODULES if re.search(rf"\b{module}\.", unquoted))
    return f'#!/usr/bin/env python3\n"""{_ABOUT}"""\n\n{imports}\n{code}'


def _without_strings(code: str) -> str:
    return re.sub(r'"(?:[^"\\\n]|\\.)*"', "", code)


def _settings_needed(plan: Plan) -> Iterator[str]:
    """A variable that is missing stops the script before anything has run, unless a file may yet set it."""
    stages = takewhile(lambda stage: stage.kind != "source", every_stage(plan))
    names = (name for stage in stages for text in stage.texts for name in names_in(text, WordSource.ENVIRONMENT))
    return (f"setting({_literal(name)})" for name in dict.fromkeys(names))


def _checks(recipe: Recipe) -> Iterator[str]:
    yield "args = arguments()" if recipe.parameters else "arguments()"
    for parameter in recipe.parameters:
        yield from _check(parameter)
    if recipe.together:
        names = list(recipe.together[0])
        yield f"if ({', '.join(map(_variable, names))}) not in ("
        yield from (f"    {_tuple(tuple(row.values()))}," for row in recipe.together)
        yield "):"
        yield f"    sys.exit({_literal(f'this combination of {listed(names)} is not allowed')})"


def _check(parameter: RecipeParameter) -> Iterator[str]:
    name, (low, high) = _variable(parameter.name), parameter.limits
    default = "" if parameter.optional else parameter.default
    given = f"args.get({_literal(parameter.name)}{'' if default is None else ', ' + _literal(default)})"
    check = f'if {name} != "" and' if parameter.optional else "if"
    as_text = {"string": given, "boolean": f"str({given}).lower()"}
    yield f"{name} = {as_text.get(parameter.type, f'str({given})')}"
    if parameter.choices:
        yield f"{check} {name} not in {_tuple(parameter.choices)}:"
        needs = (
            f"be one of: {', '.join(parameter.choices)}" if len(parameter.choices) <= 12 else "be in the schema's list"
        )
    elif parameter.pattern:
        yield f"{check} not (isinstance({name}, str) and re.fullmatch({_literal(parameter.pattern)}, {name})):"
        needs = f"match {parameter.pattern}"
    else:
        yield f'{check} not (re.fullmatch("[0-9]{{1,12}}", {name}) and {low} <= int({name}) <= {high}):'
        needs = f"be a whole number from {low} to {high}"
    yield f"    sys.exit({_literal(f'{parameter.name} must {needs}')})"


@dataclass
class _Writer:
    variables: dict[str, str]  # by hole
    catalogue: Catalogue
    checked: set[str] = field(default_factory=set)  # the marks of the loops that we are in
    files: Iterator[int] = field(default_factory=lambda: count(1))

    def calls(self, plan: Plan, sink: str = "", stderr: str = "") -> Iterator[str]:
        """As in bash, each pipeline runs or not by the status of the last one that ran. Output goes to `sink`."""
        indent, has_status = "", False
        for pipeline in _pipelines(plan):
            first = pipeline[0]
            if first.joiner == ";":
                indent, has_status = "", False
            elif has_status:
                yield f"if status {'==' if first.joiner == '&&' else '!='} 0:"
                indent, has_status = "    ", False
            yield from (indent + line for line in self._pipeline(pipeline, sink, stderr))
            has_status = first.kind in ("command", "loop") and not first.is_cd

    def _pipeline(self, pipeline: Plan, sink: str, stderr: str) -> Iterator[str]:
        for found, commands in (pair for stage in pipeline for pair in stage.inputs):
            file = f"file{next(self.files)}"
            yield f"{file} = tempfile.TemporaryFile()"
            yield from self.calls(commands, file)
            yield f"{names_in(found, *WordSource)[0]} = captured({file}, failure)"
        for at, stage in enumerate(pipeline, 1):
            is_last = at == len(pipeline)
            if stage.kind == "loop" and is_last:
                yield from self._loop(stage, sink, stderr)
            elif stage.kind == "loop":
                file = f"file{next(self.files)}"
                yield f"{file} = tempfile.TemporaryFile()"
                yield from (*self._loop(stage, file, stderr), f"{file}.seek(0)", f"feed = {file}")
            elif stage.is_cd or stage.kind == "source":
                yield f"{'os.chdir' if stage.is_cd else 'load_settings'}({self._expression(stage.words[-1])})"
            elif stage.kind == "command":
                if stderr == "dropped" or (stderr and is_last and not stage.stdout):
                    stage = replace(stage, stderr=stage.stderr or ("dropped" if stderr == "dropped" else "merged"))
                call = self._call(stage, sink if is_last else "", pipeline[at:])
                yield f"status, failure = run({call})" if is_last else f"feed = start({call})"

    def _loop(self, stage: Stage, sink: str, stderr: str) -> Iterator[str]:
        yield "status, failure = 0, None"
        items = self._words(stage)
        yield f"for each_{names_in(stage.variable, *WordSource)[0]} in {items}:"
        self.checked.add(stage.variable)
        yield from (f"    {line}" for line in self.calls(stage.body, sink, stage.stderr or stderr))
        self.checked.remove(stage.variable)

    def _call(self, stage: Stage, sink: str, readers: Plan) -> str:
        def opened(word: PlainWord, mode: str) -> str:
            return "subprocess.DEVNULL" if word.text == NULL_DEVICE else f'open({self._expression(word)}, "{mode}")'

        fine = tuple(self._fine_statuses(stage, readers))
        options = {
            "stdin": "feed" if stage.joiner == "|" else stage.stdin and opened(stage.stdin, "rb"),
            "stdout": opened(stage.stdout, "ab" if stage.append else "wb") if stage.stdout else sink,
            "stderr": {"merged": "subprocess.STDOUT", "dropped": "subprocess.DEVNULL"}.get(stage.stderr),
            "fine": fine and repr(fine),
        }
        return ", ".join([self._words(stage), *(f"{name}={value}" for name, value in options.items() if value)])

    def _fine_statuses(self, stage: Stage, readers: Plan) -> Iterator[int]:
        """Those besides 0 that are no failure. `docker exec` has a 1 of its own, so an inner `grep` can't be told."""
        statuses = policy()["statuses"]
        *_, program = programs((stage.remote or (stage,))[-1].texts, self.catalogue)
        if program.is_among(statuses["nothing_found"]) and not program.elsewhere:
            yield 1
        if program.match.name in statuses["cut_off"] and any(reader.texts[0] == "head" for reader in readers):
            yield statuses["cut_off"][program.match.name]

    def _words(self, stage: Stage) -> str:
        items = []
        for needs, group in groupby(stage.words, lambda word: word.needs):
            listed = ", ".join(self._expression(word, printed=stage.only_prints) for word in group)
            items.append(f"*([{listed}] if {self.variables[needs]} else [])" if needs else listed)
        return f"[{', '.join(items)}]"

    def _expression(self, word: PlainWord, *, printed: bool = False) -> str:
        if word.split and word.text not in self.checked:
            words = f"{names_in(word.text, *WordSource)[0]}.split()"
            return f"*{words}" if printed else f"*[checked(word) for word in {words}]"
        texts = (text for piece in pieces(word.text) for text in re.split(f"({HOLE.pattern})", piece) if text)
        code = " + ".join(self._piece(text, printed, starts_word=not at) for at, text in enumerate(texts)) or '""'
        code = f"os.path.expanduser({code})" if word.home else code
        return f"*expand({code})" if word.glob else code

    def _piece(self, text: str, printed: bool, starts_word: bool) -> str:
        if not (found := MARK.fullmatch(text)):
            return self.variables.get(text) or _literal(text)
        if found["origin"] == WordSource.ENVIRONMENT:
            return f"setting({_literal(found['name'])}{', starts_word=True' * starts_word})"
        if text in self.checked:
            return f"each_{found['name']}"
        return found["name"] if printed else f"checked({found['name']})"


def _pipelines(plan: Plan) -> list[Plan]:
    pipelines: list[Plan] = []
    for stage in plan:
        pipelines.append((*pipelines.pop(), stage) if stage.joiner == "|" else (stage,))
    return pipelines


def _variable(name: str) -> str:
    """A parameter's name, which is ASCII letters, digits and underscores, as a variable that hides nothing."""
    is_free = name.isidentifier() and name.islower() and not keyword.iskeyword(name) and not hasattr(builtins, name)
    return name if is_free and name not in _MODULES and not _OWN_NAMES.fullmatch(name) else f"given_{name}"


def _tuple(values: tuple[str, ...]) -> str:
    return f"({', '.join(map(_literal, values))}{',' * (len(values) == 1)})"


def listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else ascii(text)
