"""Writes a recipe as a Python script. Text from outside gets into it through `_literal` alone."""

import builtins
import json
import keyword
import re
from collections.abc import Iterator

from skilllint.model.holes import HOLE
from skillpack.drafts.plan import NULL_DEVICE, PlainWord, Plan, Stage
from skillpack.drafts.recipe import Recipe, RecipeParameter

_MODULES = ("argparse", "atexit", "glob", "json", "os", "re", "subprocess", "sys", "tempfile", "time")
_OWN_NAMES = ("args", "arguments", "done", "expand", "feed", "main", "run", "start")

_TOP = """\
DEADLINE = time.monotonic() + {seconds}
OUTPUT = tempfile.TemporaryFile()
MAX_OUTPUT = 32_000  # bytes
"""
_ARGUMENTS = '''\
def arguments():
    """Read the JSON in LUCIA_SKILL_ARGS, and any `--name value` pairs."""
    parser = argparse.ArgumentParser(usage=argparse.SUPPRESS, argument_default=argparse.SUPPRESS)
{options}\
    try:
        args = {{**json.loads(os.environ.get("LUCIA_SKILL_ARGS") or "{{}}"), **vars(parser.parse_args())}}
    except (TypeError, ValueError):
        sys.exit("LUCIA_SKILL_ARGS must be a JSON object")
    if {strays}:
        sys.exit({complaint})
    return args
'''
_EXPAND = """\
def expand(pattern):
    return sorted(glob.glob(pattern)) or [pattern]
"""
_START = '''\
def start(argv, stdin=subprocess.DEVNULL, stderr=OUTPUT):
    """Start a program whose output feeds the next one."""
    process = subprocess.Popen(argv, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr)
    atexit.register(process.kill)
    FEEDING.append(process)
    return process.stdout
'''
_RUN = """\
def run(argv, stdin=subprocess.DEVNULL, stdout=OUTPUT, stderr=OUTPUT):
    return subprocess.run(argv, stdin=stdin, stdout=stdout, stderr=stderr, timeout=DEADLINE - time.monotonic())
"""
_RUN_AFTER_PIPE = """\
def run(argv, stdin=subprocess.DEVNULL, stdout=OUTPUT, stderr=OUTPUT):
    done = subprocess.run(argv, stdin=stdin, stdout=stdout, stderr=stderr, timeout=DEADLINE - time.monotonic())
    for process in reversed(FEEDING):
        process.stdout.close()
        process.wait(DEADLINE - time.monotonic())
    return done
"""
_BOTTOM = """\
if __name__ == "__main__":
    try:
        main()
    except subprocess.TimeoutExpired:
        sys.exit("stopped after {seconds} seconds")
    except OSError as error:
        sys.exit(str(error))
    finally:
        if OUTPUT.seek(max(0, OUTPUT.seek(0, os.SEEK_END) - MAX_OUTPUT)):
            print("[earlier output left out]", flush=True)
        sys.stdout.buffer.write(OUTPUT.read(MAX_OUTPUT))
"""


def write_script(recipe: Recipe) -> str:
    plan, names = recipe.plan, [parameter.name for parameter in recipe.parameters]
    piped = any(stage.joiner == "|" for stage in plan)
    words = [word for stage in plan for word in (*stage.words, stage.stdin, stage.stdout) if word]
    body = [*_checks(recipe), "", *_calls(plan, {hole: _variable(p.name) for hole, p in recipe.holes.items()})]
    parts = (
        _TOP.format(seconds=recipe.seconds) + "FEEDING = []\n" * piped,
        "def main():\n" + "".join(f"    {line}\n" if line else "\n" for line in body),
        _ARGUMENTS.format(
            options="".join(f"    parser.add_argument({_literal('--' + name)})\n" for name in names),
            strays=f"set(args) - {{{', '.join(map(_literal, names))}}}" if names else "args",
            complaint=_literal(
                f"this script takes only: {', '.join(names)}" if names else "this script takes no arguments"
            ),
        ),
        _EXPAND * any(word.glob for word in words),
        _START * piped,
        _RUN_AFTER_PIPE if piped else _RUN,
        _BOTTOM.format(seconds=recipe.seconds),
    )
    code = "\n\n".join(filter(None, parts))
    unquoted = re.sub(r'"(?:[^"\\\n]|\\.)*"', "", code)
    imports = "".join(f"import {module}\n" for module in _MODULES if re.search(rf"\b{module}\.", unquoted))
    about = "Check the arguments, then run fixed commands with no shell."
    return f'#!/usr/bin/env python3\n"""{about}"""\n\n{imports}\n{code}'


def _checks(recipe: Recipe) -> Iterator[str]:
    yield "args = arguments()" if recipe.parameters else "arguments()"
    for parameter in recipe.parameters:
        yield from _check(parameter)
    if recipe.together:
        names = list(recipe.together[0])
        yield f"if ({', '.join(map(_variable, names))}) not in ("
        yield from (f"    {_tuple(tuple(row.values()))}," for row in recipe.together)
        yield "):"
        yield f"    sys.exit({_literal(f'this combination of {_listed(names)} is not allowed')})"


def _check(parameter: RecipeParameter) -> Iterator[str]:
    name, (low, high) = _variable(parameter.name), parameter.limits
    given = (
        f"args.get({_literal(parameter.name)}{'' if parameter.default is None else ', ' + _literal(parameter.default)})"
    )
    as_text = {"string": given, "boolean": f"str({given}).lower()"}
    yield f"{name} = {as_text.get(parameter.type, f'str({given})')}"
    if parameter.choices:
        yield f"if {name} not in {_tuple(parameter.choices)}:"
        needs = (
            f"be one of: {', '.join(parameter.choices)}" if len(parameter.choices) <= 12 else "be in the schema's list"
        )
    elif parameter.pattern:
        yield f"if not (isinstance({name}, str) and re.fullmatch({_literal(parameter.pattern)}, {name})):"
        needs = f"match {parameter.pattern}"
    else:
        yield f'if not (re.fullmatch("[0-9]{{1,12}}", {name}) and {low} <= int({name}) <= {high}):'
        needs = f"be a whole number from {low} to {high}"
    yield f"    sys.exit({_literal(f'{parameter.name} must {needs}')})"


def _calls(plan: Plan, variables: dict[str, str]) -> Iterator[str]:
    """As in a shell, each pipeline runs or not by the status of the last one that ran."""
    indent, has_status = "", False
    for stage, after in zip(plan, (*plan[1:], None), strict=True):
        if stage.joiner == ";":
            indent, has_status = "", False
        elif stage.joiner != "|" and has_status:
            yield f"if done.returncode {'==' if stage.joiner == '&&' else '!='} 0:"
            indent, has_status = "    ", False
        if stage.is_cd:
            yield f"{indent}os.chdir({_expression(stage.words[1], variables)})"
        elif after and after.joiner == "|":
            yield f"{indent}feed = start({_call(stage, variables)})"
        else:
            yield f"{indent}done = run({_call(stage, variables)})"
            has_status = True
    yield "if done.returncode != 0:"
    yield '    sys.exit(f"{done.args[0]} failed with status {done.returncode}")'


def _call(stage: Stage, variables: dict[str, str]) -> str:
    def opened(word: PlainWord, mode: str) -> str:
        return "subprocess.DEVNULL" if word.text == NULL_DEVICE else f'open({_expression(word, variables)}, "{mode}")'

    streams = {
        "stdin": "feed" if stage.joiner == "|" else stage.stdin and opened(stage.stdin, "rb"),
        "stdout": stage.stdout and opened(stage.stdout, "ab" if stage.append else "wb"),
        "stderr": {"merged": "subprocess.STDOUT", "dropped": "subprocess.DEVNULL"}.get(stage.stderr),
    }
    argv = ", ".join(_expression(word, variables) for word in stage.words)
    return ", ".join([f"[{argv}]", *(f"{name}={value}" for name, value in streams.items() if value)])


def _expression(word: PlainWord, variables: dict[str, str]) -> str:
    pieces = filter(None, re.split(f"({HOLE.pattern})", word.text))
    code = " + ".join(variables.get(piece) or _literal(piece) for piece in pieces) or '""'
    code = f"os.path.expanduser({code})" if word.home else code
    return f"*expand({code})" if word.glob else code


def _variable(name: str) -> str:
    """A parameter's name, which is ASCII letters, digits and underscores, as a variable that hides nothing."""
    is_free = name.isidentifier() and name.islower() and not keyword.iskeyword(name) and not hasattr(builtins, name)
    return (
        name if is_free and name not in (*_MODULES, *_OWN_NAMES) and not name.startswith("given_") else f"given_{name}"
    )


def _tuple(values: tuple[str, ...]) -> str:
    return f"({', '.join(map(_literal, values))}{',' * (len(values) == 1)})"


def _listed(names: list[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else ascii(text)
