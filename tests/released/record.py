"""What programs can rely on in the installed version, found by using it as they would.

A record is nested JSON. A later record must have each of its keys, each item of its lists, and the same plain values.
Lists under the keys in `MAY_ONLY_SHRINK` are the other way round, because there it is a new item that breaks a caller.
"""

import enum
import inspect
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter
from pathlib import Path

import yaml

import skilllint

MAY_ONLY_SHRINK = ("required", "types")
TARGETS = "agentskills lucia lectic luna zeno aetheris claude claude-code codex"

# Each runs in a fresh copy of a release's `project`. The inputs are chosen to fill the lists that a command prints.
USES = (
    "skilllint --version",
    "skilllint check --no-such-flag",
    "skilllint check skills/greeting",
    "skilllint check --statistics --format json skills ../samples ../samples/damaged.zip",
    "skilllint check --format sarif skills/untidy",
    "skilllint check --fail-on warning --diff --format json ../samples/fixable",
    "skilllint effects --format json skills/mirror",
    "skilllint rules --format json",
    "skilllint explain write-in-read-tier --format json",
    "skilllint draft-from-log declined.jsonl --out new --include refused,failed,interrupted --format json",
    "skillpack --version",
    "skillpack build skills/greeting skills/untidy --format json",
    "skillpack fingerprint skills/greeting --format json",
    "skillpack verify bundles/lucia/greeting-*.zip --format json",
    "skillpack verify ../samples/stray.zip --format json",
    "skillpack diff skills/greeting ../samples/greeting --exit-code --format json",
    "skillpack lock --check skills ../samples/greeting --format json",
    "skillpack import ../samples/greeting --update --yes --format json",
    "skillpack import ../samples/stray.zip --into new --format json",
    "skillpack new fresh --format json",
    "skillpack list --format json",
    "skillpack show greeting --format json",
    "skillpack run greeting scripts/greet.sh --yes --format json",
    "skillpack convert ../samples/aetheris.yaml --format json",
    "skillpack review git-pull --drafts drafts --format json",
    "skillpack enable docker-restart --drafts drafts --fingerprint {waiting} --format json",
    "skillpack enable docker-restart --drafts drafts --fingerprint 000000000000",
    "skillpack discard docker-restart --drafts drafts --format json",
)

# As docs/api.md lists them. Other attributes are private.
ATTRIBUTES = {
    "Skill": "name root files",
    "Skill.files[]": "data text",
    "Report": "findings facts suppressed",
    "Finding": "rule severity message help skill span trace",
    "Finding.span": "path line column end_line end_column",
    "Finding.trace[]": "path line message",
    "Facts": "tier effects scripts",
    "ScriptFacts": "path language tier effects",
    "Effect": "kind what span host span.path span.line span.column span.end_line span.end_column",
    "Bundle": "name path target fingerprint files bytes",
}
_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}
_OPTION = re.compile(r"^  (-[\w-]+(?:, -[\w-]+)*)(?: (\S+))?(.*(?:\n {4,}.*)*)", re.MULTILINE)
# One process prints every command's help, since starting one for each would take longer than all else.
_PRINT_HELP = """
import contextlib, importlib.metadata, sys
tool, *names = sys.argv[1:]
main = importlib.metadata.entry_points(group="console_scripts")[tool].load()
for name in names:
    print(end="\\0", flush=True)
    sys.argv = [tool, name, "--help"]
    with contextlib.suppress(SystemExit):
        main()
"""


def make_record(release, source, scratch):
    """`release` holds the stored files, and `source` is the checkout that the installed version came from."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        pages = pool.map(_help_pages, ("skilllint", "skillpack"))
        commands = {command: _interface(text) for found in pages for command, text in found.items()}
        copies = [shutil.copytree(release, scratch / str(number)) / "project" for number in range(len(USES))]
        uses = dict(zip(USES, pool.map(_use, USES, copies), strict=True))
    rules = json.loads(_run("skilllint", "rules", "--format", "json").stdout)["rules"]
    hooks = yaml.safe_load((source / ".pre-commit-hooks.yaml").read_bytes())
    inputs = yaml.safe_load((source / "action.yml").read_bytes())["inputs"]
    return {
        "commands": commands,
        "uses": uses,
        "rules": {rule["name"]: {"family": rule["family"]} for rule in rules},
        "targets": [target for target in TARGETS.split() if _is_target(target, release)],
        "hook ids": [hook["id"] for hook in hooks],
        "action": {
            "inputs": {name: {"default": given.get("default")} for name, given in inputs.items()},
            "required": [name for name, given in inputs.items() if given.get("required")],
        },
        "api": {name: _definition(getattr(skilllint, name)) for name in skilllint.__all__},
        "attributes": _attributes(shutil.copytree(release, scratch / "api") / "project"),
    }


def breaks(old, new, place=()):
    """Each way in which the record `new` fails a program that was written against `old`."""
    where = " > ".join(place)
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from breaks(value, new[key], (*place, key)) if key in new else [f"{where}: {key} is gone"]
    elif isinstance(old, list) and isinstance(new, list):
        if place[-1] in MAY_ONLY_SHRINK:
            yield from (f"{where}: {item} is new" for item in new if item not in old)
        else:
            yield from (f"{where}: {item} is gone" for item in old if item not in new)
    elif old != new:
        yield f"{where}: {old!r} became {new!r}"


def _run(tool, *words, cwd=None):
    program = Path(sysconfig.get_path("scripts"), tool)
    return subprocess.run([program, *words], cwd=cwd, input="", capture_output=True, encoding="utf-8", check=False)


def _help_pages(tool):
    page = _run(tool, "--help").stdout
    names = re.findall(r"^  (\S+)", page.partition("\nCommands:\n")[2], re.MULTILINE)
    printed = subprocess.check_output([sys.executable, "-P", "-c", _PRINT_HELP, tool, *names], encoding="utf-8")
    return {tool: page} | {f"{tool} {name}": text for name, text in zip(names, printed.split("\0")[1:], strict=True)}


def _interface(text):
    flags, required = {}, []
    for names, value, about in _OPTION.findall(text.partition("\nOptions:\n")[2]):
        flag = {"takes a value": bool(value)}
        if "|" in value:
            flag["choices"] = value.strip("<>[]").split("|")
        if default := re.search(r"\[default:\s+([^];]+)", about):
            flag["default"] = default[1]
        flags |= dict.fromkeys(names.split(", "), flag)
        required += names.split(", ")[:1] if "required]" in about else []
    arguments = re.split(r"\n  (?=\S)", text.partition("\nArguments:")[2].partition("\nOptions:")[0])[1:]
    places = {f"argument {number}": about for number, about in enumerate(arguments, 1)}
    required += [place for place, about in places.items() if "required]" in about]
    return {"arguments": list(places), "flags": flags, "required": required}


def _use(line, project):
    waiting = json.loads((project / "drafts/drafts.json").read_bytes())["drafts"]["docker-restart"]["written"][0]
    words = shlex.split(line.format(waiting=waiting))
    done = _run(*(next(project.glob(word)) if "*" in word else word for word in words), cwd=project)
    if "--format" not in words or not done.stdout:
        return {"exit code": done.returncode}
    document, types = json.loads(done.stdout), {}
    for field, value in _fields(document):
        types.setdefault(field, set()).update([] if value is None else [_JSON_TYPES[type(value)]])
    # Whether a field is null depends on the input, so null is no type, and a field seen only as null has none yet.
    fields = {field: {"types": sorted(seen)} if seen else {} for field, seen in sorted(types.items())}
    return {"exit code": done.returncode, "version": document["version"], "fields": fields}


def _fields(value, path=""):
    if path:
        yield path, value
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _fields(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _fields(inner, f"{path}[]")


def _is_target(target, release):
    try:
        skilllint.check(release / "project/skills/greeting", targets=[target])
    except skilllint.SkillError:
        return False
    return True


def _definition(thing):
    if inspect.isclass(thing):
        members = {member.name: member.value for member in thing} if issubclass(thing, enum.Enum) else {}
        return {"is a": _kinds(thing), "members": members}
    parameters, required = {}, []
    for position, (name, parameter) in enumerate(inspect.signature(thing).parameters.items()):
        parameters[name] = {"by keyword": parameter.kind is not parameter.POSITIONAL_ONLY}
        if parameter.kind is not parameter.KEYWORD_ONLY:
            parameters[name]["position"] = position
        if parameter.default is parameter.empty:
            required.append(name)
        else:
            parameters[name]["default"] = repr(parameter.default)
    return {"parameters": parameters, "required": required}


def _kinds(cls):
    """The public types that `cls` counts as. That a named tuple is also a sequence was never promised."""
    public = (getattr(skilllint, name) for name in skilllint.__all__)
    kinds = (str, bytes, int, Path, Mapping, Exception, *filter(inspect.isclass, public))
    return ["Sequence"] if cls in (tuple, list) else [kind.__name__ for kind in kinds if issubclass(cls, kind)]


def _attributes(project):
    skill = skilllint.load(project / "skills/untidy")
    report, facts = skilllint.check(skill), skilllint.effects(project / "skills/mirror")
    finding = next(finding for finding in report.findings if finding.trace)
    samples = {
        "Skill": skill,
        "Skill.files[]": skill.files["SKILL.md"],
        "Report": report,
        "Finding": finding,
        "Finding.span": finding.span,
        "Finding.trace[]": finding.trace[0],
        "Facts": facts,
        "ScriptFacts": facts.scripts[0],
        "Effect": next(effect for effect in facts.effects if effect.host),
        "Bundle": skilllint.build(project / "skills/greeting", project / "dist"),
    }
    found = {}
    for owner, sample in samples.items():
        values = {name: attrgetter(name)(sample) for name in ATTRIBUTES[owner].split()}
        values |= {"(itself)": sample} if owner in skilllint.__all__ else {}
        found[owner] = {name: _kinds(type(value)) for name, value in values.items()}
    return found
