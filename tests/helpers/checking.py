"""Lint a skill in this process, for the tests of rules."""

from dataclasses import replace

from support import header

from skilllint.config.settings import Config
from skilllint.run.lint import judge
from skilllint.skill.load import load_skill, skill_from_files
from skilllint.skill.model import SkillFile


def in_memory(files=None, metadata=None, body="", name="demo", executable=()):
    contents = {"SKILL.md": header(name, metadata, body), **(files or {})}
    return skill_from_files(
        [SkillFile(path, _bytes(data), path in executable) for path, data in contents.items()], name, name
    )


def _bytes(data):
    return data if isinstance(data, bytes) else data.encode()


def findings(skill, target=None, **config):
    """`skill` is a Skill, or a path to load."""
    skill = skill if hasattr(skill, "files") else load_skill(skill)
    found = judge(skill, replace(Config(), targets=(target,) if target else (), **config)).findings
    assert not [finding for finding in found if finding.rule == "internal-error"], found
    return found


def lines(found, rule=None):
    """Findings as `rule severity line`, or, for one rule, as `severity path:line`."""
    if rule is None:
        return [f"{one.rule} {one.severity} {one.span.line}" for one in found]
    return [f"{one.severity} {one.span.path}:{one.span.line}" for one in found if one.rule == rule]
