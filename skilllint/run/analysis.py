"""Analyses a skill: chooses its entry points and follows each."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache

from skilllint.catalogue.data import Catalogue
from skilllint.engine import limits
from skilllint.engine.entry import follow_file, follow_snippet
from skilllint.engine.machine.world import Provisions, World
from skilllint.languages import load_language
from skilllint.model.facts import Facts, Flow, ScriptFacts, Sink
from skilllint.model.findings import Span
from skilllint.model.grants import Grant, GrantFacts
from skilllint.model.records import dataclass, field, replace
from skilllint.model.snippets import Snippet
from skilllint.run.follower import AFRESH, Follower
from skilllint.run.stand_ins import with_stand_ins
from skilllint.run.unannounced import unannounced_scripts
from skilllint.skill.body import named_paths, snippets
from skilllint.skill.grants import grants
from skilllint.skill.markdown import fences
from skilllint.skill.metadata import declared_tier, execution
from skilllint.skill.model import Skill, SkillFile

# A skill may be copied to any host, so it is analysed with what all of them provide.
_PROVISIONS = Provisions(("SKILL_ROOT", "CLAUDE_SKILL_DIR"), "LUCIA_SKILL_ARGS")
_SEARCHED_BYTES = 500_000_000  # to order the scripts, which only saves time
_NOT_SHIPPED = frozenset({"test", "tests", "__tests__", "examples", "fixtures", "node_modules", "__pycache__"})


def analyse(skill: Skill, catalogue: Catalogue, follower: Follower = AFRESH) -> Facts:
    if skill.is_plugin:
        return _analyse_plugin(skill, catalogue, follower)
    provisions = replace(_PROVISIONS, tmp_is_scratch=execution(skill) == "spark")
    world = World(skill.files, catalogue, load_language, provisions, skill.name, _words_in_code(skill))
    scripts = [*_entry_points(skill, world, follower), *unannounced_scripts(skill, world, follower)]
    return _with_manifest(skill, world, scripts, snippets(skill), grants(skill), follower)


def _analyse_plugin(plugin: Skill, catalogue: Catalogue, follower: Follower) -> Facts:
    """Besides what the host starts, the model can run what a command names, and what lies in bin/ and scripts/."""
    from skilllint.skill.plugin import plugin_parts

    parts = plugin_parts(plugin)
    world = World(plugin.files, catalogue, load_language, Provisions((plugin.root_variable,)))
    facts = _with_manifest(plugin, world, [], parts.snippets, parts.grants, follower)
    seen = {path for script in facts.scripts for path in (script.path, *_loads(script))}
    named = {path for page in parts.pages for path in named_paths(page)}
    offered: list[ScriptFacts] = []
    for path in (path for path, file in plugin.files.items() if file.language):
        is_offered = path.startswith("bin/") or ("/" in path and _may_be_run(path) and not _is_test(path))
        if path in named - seen or (is_offered and path not in seen):
            offered.append(follower.file(world, path))
            seen |= _loads(offered[-1])
    return replace(facts, scripts=(*facts.scripts, *offered))


def _with_manifest(
    skill: Skill,
    world: World,
    scripts: list[ScriptFacts],
    found: Iterable[Snippet],
    rules: Sequence[Grant],
    follower: Follower,
) -> Facts:
    """The facts of `scripts`, with those of the code and the grants that the manifest holds."""
    lines_of = cache(lambda path: skill.files[path].text.split("\n"))
    advice: list[Flow] = []
    for snippet in found:
        lines = lines_of(snippet.span.path)
        if snippet.runs:
            scripts.append(_with_placeholders(follower.snippet(world, snippet, lines), snippet, lines))
        else:
            facts = follower.snippet(replace(world, files={}), snippet, lines)
            advice += [flow for flow in facts.flows if flow.sink is Sink.REMOTE_CODE]
    granted = _judge_grants(rules, skill, world, scripts, follower)
    return Facts(tuple(with_stand_ins(scripts, skill)), tuple(advice), grants=granted)


def _judge_grants(
    rules: Sequence[Grant], skill: Skill, world: World, scripts: list[ScriptFacts], follower: Follower
) -> tuple[GrantFacts, ...]:
    """A script that only a grant makes an entry point is added to `scripts`."""
    if not rules:
        return ()
    from skilllint.run.grants import GrantJudge  # most skills grant nothing

    followed = {script.path: script for script in scripts if not script.snippet}

    def follow(path: str) -> ScriptFacts:
        if path not in followed:
            followed[path] = follower.file(world, path, is_test=_is_test(path))
            if not any(path in _loads(script) for script in scripts):
                scripts.append(followed[path])
        return followed[path]

    judge = GrantJudge(skill, world.catalogue, follow, lambda line: analyse_command(line, world.catalogue))
    return tuple(map(judge.judge, rules))


def analyse_script(path: str, files: Mapping[str, SkillFile], catalogue: Catalogue) -> ScriptFacts:
    """One script by itself. `files` holds it and whatever it may load."""
    return follow_file(World(files, catalogue, load_language, _PROVISIONS), path)


def analyse_command(text: str, catalogue: Catalogue, language: str = "shell") -> ScriptFacts:
    """A command line that belongs to no file."""
    lines = text.split("\n")
    snippet = Snippet(text, Span("command", 1, 1, len(lines), len(lines[-1]) + 1), runs=True)
    return follow_snippet(World({}, catalogue, load_language, _PROVISIONS), snippet, lines, language)


@dataclass
class _EntryPoints:
    """Follows each once, also when another starts it."""

    world: World
    follower: Follower
    named: Set[str]  # by the instructions
    found: dict[str, ScriptFacts] = field(default_factory=dict)
    running: list[str] = field(default_factory=list)

    def follow(self, path: str) -> ScriptFacts | None:
        if path not in self.found and path not in self.running and len(self.running) < limits.EMBEDDING:
            self.running.append(path)
            world = replace(self.world, entry_point=lambda other: self.follow(other) if other in self.named else None)
            self.found[path] = self.follower.file(world, path, is_test=_is_test(path))
            self.running.pop()
        return self.found.get(path)


def _entry_points(skill: Skill, world: World, follower: Follower) -> list[ScriptFacts]:
    scripts = [path for path, file in skill.files.items() if file.language]
    named = named_paths(skill).keys() & set(scripts) if scripts else set()
    # A promise covers every script that a host offers, even one that is called a test.
    promises = declared_tier(skill) is not None
    candidates = [path for path in scripts if path in named or (_may_be_run(path) and (promises or not _is_test(path)))]
    points = _EntryPoints(world, follower, named)
    found = points.found
    loaded: set[str] = set()
    mentioned = _mentioned_by_others(skill, candidates)
    for path in sorted(candidates, key=lambda path: (_lateness(path, named) if path in mentioned else 0, path)):
        if (path in named or path not in loaded) and (facts := points.follow(path)):
            loaded |= _loads(facts)
    loaders = Counter(path for facts in found.values() for path in _loads(facts))
    for path in list(found):
        if path not in named and loaders[path]:
            loaders.subtract(_loads(found.pop(path)))
    return [found[path] for path in sorted(found)]


def _words_in_code(skill: Skill) -> frozenset[str]:
    """In the manifest's fences, and between backticks."""
    text = skill.files[skill.manifest].text if skill.manifest in skill.files else ""
    code = [*(text[fence.start : fence.end] for fence in fences(text)), *re.findall(r"`[^`\n]+`", text)]
    return frozenset(re.findall(r"\w+", " ".join(code)))


def _may_be_run(path: str) -> bool:
    folders = path.split("/")[:-1]
    return not folders or (folders[0] == "scripts" and _NOT_SHIPPED.isdisjoint(folders))


def _is_test(path: str) -> bool:
    name = posixpath.basename(path)
    return name.startswith(("test_", "test-")) or "_test." in name or ".test." in name


def _loads(facts: ScriptFacts) -> set[str]:
    """A script is no less an entry point for having a test."""
    return set() if _is_test(facts.path) else {load.path for load in facts.loads if not load.has_main} - {facts.path}


def _lateness(path: str, named: Set[str]) -> int:
    """The likelier a script is a library, the later it comes. If it is loaded by then, it isn't followed alone."""
    return 1 if path in named else 2 + path.count("/")


def _mentioned_by_others(skill: Skill, paths: list[str]) -> set[str]:
    texts = [skill.files[path].data for path in paths]
    if len(texts) * sum(map(len, texts)) > _SEARCHED_BYTES:
        return set()
    everything = b"\0".join(texts)

    def is_mentioned(path: str, own: bytes) -> bool:
        stem = posixpath.splitext(path.removesuffix("/__init__.py"))[0].rpartition("/")[2].encode(errors="replace")
        return everything.count(stem) > own.count(stem)

    return {path for path, own in zip(paths, texts, strict=True) if is_mentioned(path, own)}


def _with_placeholders(facts: ScriptFacts, snippet: Snippet, lines: list[str]) -> ScriptFacts:
    """Each placeholder without choices is one finding: injection if it is given to an interpreter, else unquoted."""
    labels = {snippet.text[each.start : each.end]: each for each in reversed(snippet.placeholders) if not each.choices}
    flows = [flow for flow in facts.flows if flow.argument not in labels or flow.sink is Sink.CODE]
    for label, placeholder in labels.items():
        if not any(flow.argument == label for flow in flows):
            number = min(snippet.span.line + snippet.text.count("\n", 0, placeholder.start), snippet.span.end_line)
            where = (n for n in (number, *range(snippet.span.line, snippet.span.end_line + 1)) if label in lines[n - 1])
            number = next(where, number)
            column = lines[number - 1].find(label) + 1
            span = Span(facts.path, number, column, number, column + len(label)) if column else snippet.span
            flows.append(
                Flow(Sink.SPLIT, span, f"`{label}` is put into the command as it is, for the shell to read", label)
            )
    return replace(facts, flows=tuple(flows))
