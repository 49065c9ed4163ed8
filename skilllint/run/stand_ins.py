"""Compiled files that Python would import in place of the source that we read."""

from collections.abc import Sequence

from skilllint.model.facts import Gap, ScriptFacts
from skilllint.model.findings import Span
from skilllint.model.records import replace
from skilllint.model.regexes import regex
from skilllint.skill.bytecode import source_of, unfaithful
from skilllint.skill.model import Skill

# An extension module wins over a source file, and so does a package, even one that is only bytecode.
_COMPILED = regex(r"(.*?[^/.]+)(?:(?:\.[\w-]+)?\.(?:so|pyd)|/__init__(?:\.[\w-]+)?\.(?:pyc|so|pyd))")


def with_stand_ins(scripts: Sequence[ScriptFacts], skill: Skill) -> list[ScriptFacts]:
    """Give a gap to each script that reads a source for which something else would run."""
    read = [{script.path, *(load.path for load in script.loads)} for script in scripts]
    wanted = set[str]().union(*read)
    caches = [cache for cache in skill.caches if source_of(cache.path) in wanted]
    stand_ins = {source_of(cache.path): cache.path for cache in (unfaithful(caches, skill.files) if caches else ())}
    for path in skill.files:
        if path.endswith((".so", ".pyd", ".pyc")) and (found := _COMPILED.fullmatch(path)):
            stand_ins[f"{found[1]}.py"] = path

    def gaps(paths: set[str]) -> tuple[Gap, ...]:
        reason = "Python would run `{}` in place of this file, and we can't show that it holds the same code; delete it"
        return tuple(Gap(Span(path), reason.format(stand_ins[path])) for path in sorted(paths) if path in stand_ins)

    return [replace(script, gaps=script.gaps + gaps(paths)) for script, paths in zip(scripts, read, strict=True)]
