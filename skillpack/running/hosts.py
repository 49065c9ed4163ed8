"""How each host starts a script. A host that isn't listed leaves it to the model's shell."""

import json
import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from skilllint.hosts import TARGETS, Target, lectic
from skilllint.model.errors import Refusal, SkillError
from skilllint.model.languages import interpreter_of
from skilllint.model.suggestions import unknown
from skilllint.skill.aetheris import PLACEHOLDER, entries
from skilllint.skill.limits import KIB, size_text
from skilllint.skill.model import Skill, SkillFile
from skilllint.skill.settings import allowed_domains, execution, schema_for
from skillpack.bundles.bundle import require_reader
from skillpack.running.arguments import Arguments, as_options, validate
from skillpack.running.guests import GUESTS

_INTERPRETERS = {
    ".sh": ("bash",),
    ".py": ("python3",),
    **dict.fromkeys((".js", ".mjs", ".cjs", ".ts", ".mts"), ("node",)),
    ".cs": ("dotnet", "run"),
}
_MAX_SPARK_ARGUMENTS = 16 * KIB


@dataclass(frozen=True)
class Call:
    skill: Skill
    script: str  # its path in the skill, or the name of an Aetheris entry
    arguments: Arguments
    words: Sequence[str] = ()  # more of them, for a host that passes a command line


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    stdin: str = ""
    seconds: float | None = None
    private_copy: Sequence[SkillFile] = ()  # run in a copy of these, not in the skill's folder


def launch_for(call: Call, target: Target) -> Launch:
    require_reader(call.skill, target)
    if call.words and target.runs_unasked:
        raise SkillError(f"{target.title} passes no command line; give the arguments with --args")
    return _LAUNCHERS.get(target.name, _shell)(call)


def script_path(skill: Skill, name: str) -> str:
    """The script or Aetheris entry that `name` stands for. `scripts/` may be left out."""
    if skill.is_aetheris:
        if name not in (names := [entry.name for entry in entries(skill)]):
            raise SkillError(unknown("entry", name, names))
        return name
    scripts = [path for path, file in skill.files.items() if file.language]
    for path in map(posixpath.normpath, (name, f"scripts/{name}")):
        if path in scripts:
            return path
    raise SkillError(unknown("script", name, scripts) if scripts else f"{skill.name} has no script")


def _checked(call: Call, arguments: Arguments) -> Arguments:
    if schema := schema_for(call.skill, call.script):
        validate(arguments, schema)
    return arguments


def _extension(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def _lucia(call: Call) -> Launch:
    kept, left_out = TARGETS["lucia"].pack(call.skill)
    if reason := dict(left_out).get(call.script):
        raise Refusal(f"Lucia would not have `{call.script}`: it {reason}")
    # `node` names the server. Lucia takes it out, and a schema need not mention it.
    passed = {name: value for name, value in call.arguments.items() if name != "node"}
    declared = (schema_for(call.skill, call.script) or {}).get("properties", {})
    _checked(call, call.arguments if "node" in declared else passed)
    text, place = json.dumps(passed), execution(call.skill)
    starter = (GUESTS if place == "sandbox" else _INTERPRETERS).get(_extension(call.script))
    if not starter:
        raise Refusal(f"Lucia can't run `{call.script}` with `lucia.execution: {place}`")
    if place == "sandbox":
        given = json.dumps([passed, allowed_domains(call.skill)])
        return Launch((*starter, call.script), stdin=given, seconds=200, private_copy=kept)
    if place == "spark" and len(text) > _MAX_SPARK_ARGUMENTS:
        raise Refusal(f"the Spark takes at most {size_text(_MAX_SPARK_ARGUMENTS)} of arguments")
    return Launch((*starter, call.script), {"LUCIA_SKILL_ARGS": text}, text, seconds=300, private_copy=kept)


def _shell(call: Call) -> Launch:
    file, path = call.skill.files[call.script], f"./{call.script}"
    named = interpreter_of(file.data)
    if file.executable and (named or file.language == "compiled"):
        starter: tuple[str, ...] | None = ()
    else:
        starter = _INTERPRETERS.get(_extension(path)) or (_shebang(file) if named else None)
    if starter is None:
        raise Refusal(f"`{call.script}` has no shebang, and its extension names no interpreter that we know")
    # Words given by hand stand in for the arguments, so the schema can't be held against them.
    arguments = call.arguments if call.words and not call.arguments else _checked(call, call.arguments)
    return Launch((*starter, path, *as_options(arguments), *call.words))


def _shebang(file: SkillFile) -> tuple[str, ...]:
    return tuple(file.text.partition("\n")[0].removeprefix("#!").strip().split(maxsplit=1))


def _lectic(call: Call) -> Launch:
    if fault := lectic.start_fault(call.skill.files[call.script]):
        raise Refusal(f"Lectic can't start `{call.script}`: {fault[0]}; {fault[1]}")
    command = [word for word in _shell(call).command if word not in lectic.SWALLOWED_FLAGS]
    return Launch(command, {"SKILL_ROOT": str(Path(call.skill.root).resolve()), "SKILL_NAME": call.skill.name})


def _aetheris(call: Call) -> Launch:
    entry = {entry.name: entry for entry in entries(call.skill)}[call.script]
    schema = {
        "properties": {each.name: {"enum": list(each.enum)} if each.enum else {} for each in entry.parameters},
        "required": sorted(
            {*PLACEHOLDER.findall(entry.command), *(each.name for each in entry.parameters if each.required)}
        ),
    }
    validate(call.arguments, schema)
    # As Aetheris does: no defaults, no quoting, and through a shell.
    return Launch(("sh", "-c", PLACEHOLDER.sub(lambda found: str(call.arguments[found[1]]), entry.command)), seconds=60)


def _luna(_: Call) -> Launch:
    raise Refusal("Luna runs no scripts")


_LAUNCHERS: Mapping[str, Callable[[Call], Launch]] = {
    "lucia": _lucia,
    "lectic": _lectic,
    "aetheris": _aetheris,
    "luna": _luna,
}
