"""From the calls that went wrong to drafts: what is skipped, what is grouped, and what is left alone."""

import os
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from skilllint.catalogue.data import Catalogue
from skilllint.model.tiers import Tier
from skilllint.skill.fingerprint import fingerprint
from skillpack.drafts import objections
from skillpack.drafts.coverage import ExistingScript, covering_skill, survey
from skillpack.drafts.generate import cautions, generate, tier_of
from skillpack.drafts.naming import describe, fixed_words, free_name
from skillpack.drafts.other_skills import skill_file
from skillpack.drafts.plan import PlainWord, Plan, Stage, Unfit, all_programs
from skillpack.drafts.policy import policy
from skillpack.drafts.reading import depends_on_folder, read_plan
from skillpack.drafts.redaction import redact
from skillpack.drafts.review import Draft
from skillpack.drafts.shapes import Shape, recipe_for, shape_of
from skillpack.drafts.store import DraftRecord, Evidence, Records, Status, read_records, save, status_of
from skillpack.transcripts.model import Outcome, ShellCall

Calls = Sequence[tuple[str, ShellCall]]  # each with its source
ShapeFor = Callable[[str, str], Shape]  # by command and starting folder

QUICK_SECONDS = 60
LONG_SECONDS = 280  # Lucia ends a script at 300
ENDLESS_SECONDS = 15

_LEFT_ALONE = {
    Status.EDITED: "belongs to the draft `{}`, which you edited, so it is not rewritten",
    Status.ENABLED: "belongs to the draft `{}`, which you enabled",
    Status.DISCARDED: "belongs to the draft `{}`, which you discarded",
}


@dataclass(frozen=True)
class DraftRequest:
    out: Path
    catalogue: Catalogue = field(default_factory=Catalogue)
    skills: Sequence[Path] = ()
    note: str = ""
    allow_irreversible: bool = False
    dry_run: bool = False


def draft_calls(calls: Calls, request: DraftRequest) -> tuple[list[Draft], dict[str, str]]:
    """Draft from redacted calls. Also gives the reason for each command that is skipped."""
    catalogue, records = request.catalogue, read_records(request.out)
    skill_names, abilities = survey(request.skills, catalogue)
    shape_for = cache(partial(_shape, catalogue))
    groups, skipped = _grouped(calls, request, shape_for, abilities)
    names = _names_by_shape(records, shape_for)
    taken = {*records, *skill_names, *(os.listdir(request.out) if request.out.is_dir() else ())}

    drafts = []
    for shape, group in groups:
        name = names.get(shape.key) or free_name(shape, catalogue, taken)
        record = records.get(name, DraftRecord())
        record = replace(record, calls=tuple(dict.fromkeys((*record.calls, *group))), note=request.note or record.note)
        try:
            if reason := _LEFT_ALONE.get(status_of(request.out, name, record)):
                raise Unfit(reason.format(name))
            lines = dict.fromkeys((call.command, call.folder) for call in record.calls)
            drafts.append(_draft(name, record, [shape_for(*line) for line in lines], catalogue))
            taken.add(name)
        except Unfit as reason:
            skipped |= {call.command: str(reason) for call in group}
    if not request.dry_run:
        save(request.out, records, {draft.name: (draft.record, draft.skill.files.values()) for draft in drafts})
    return sorted(drafts, key=lambda draft: draft.name), skipped


def _shape(catalogue: Catalogue, command: str, folder: str) -> Shape:
    plan = read_plan(command, catalogue)
    if folder:
        plan = (Stage((PlainWord("cd"), PlainWord(folder))), replace(plan[0], joiner="&&"), *plan[1:])
    return shape_of(plan, catalogue)


def _grouped(
    calls: Calls, request: DraftRequest, shape_for: ShapeFor, abilities: Sequence[ExistingScript]
) -> tuple[list[tuple[Shape, list[Evidence]]], dict[str, str]]:
    """The calls by shape, and why others are left out. The plainest shape is first, for the plainest name."""

    @cache
    def admitted(command: str, folder: str) -> str | Unfit:
        """The folder that the draft must start in, if any; or why there is to be no draft."""
        try:
            if file := skill_file(
                shape_for(command, "").plan, folder if folder.isprintable() else "", request.catalogue
            ):
                raise Unfit(f"runs another skill's script, in `{file}`, which only that skill may do")
            keep = depends_on_folder(shape_for(command, "").plan, request.catalogue) and _is_usable(folder)
            plan = shape_for(command, folder if keep else "").plan
            _object_to(plan, request)
        except Unfit as reason:
            return reason
        if skill := covering_skill(plan, abilities, request.catalogue):
            return Unfit(f"is already covered by the skill `{skill}`")
        return folder if keep else ""

    skipped: dict[str, str] = {}
    groups: dict[Hashable, set[Evidence]] = {}
    distinct = dict.fromkeys((c.command, c.folder, c.outcome, c.reason, c.obstacle, source) for source, c in calls)
    for command, ran_in, outcome, reason, obstacle, source in distinct:
        folder = Unfit(obstacle) if obstacle else admitted(command, ran_in)
        if isinstance(folder, Unfit):
            skipped.setdefault(command, str(folder))
        else:
            evidence = Evidence(command, folder, outcome, reason, source)
            groups.setdefault(shape_for(command, folder).key, set()).add(evidence)
    shaped = [(shape_for(group[0].command, group[0].folder), group) for group in map(sorted, groups.values())]
    return sorted(shaped, key=lambda pair: (len(fixed_words(pair[0])), pair[1][0])), skipped


def _is_usable(folder: str) -> bool:
    """A chat's folder is of no use to a script if the log comes from another machine."""
    return folder.isprintable() and os.path.isabs(folder) and os.path.isdir(folder) and redact(folder) == folder


def _names_by_shape(records: Records, shape_for: ShapeFor) -> dict[Hashable, str]:
    """Shapes are worked out afresh, so that a change to the catalogue doesn't bring a discarded draft back."""
    names = {}
    for name, record in records.items():
        for call in record.calls:
            with suppress(Unfit):  # then no new call has this shape either
                names[shape_for(call.command, call.folder).key] = name
    return names


def _object_to(plan: Plan, request: DraftRequest) -> None:
    if all(stage.is_cd or (stage.texts[0] in ("echo", "true") and not stage.stdout) for stage in plan):
        raise Unfit("runs no program")
    if reason := objections.objection(plan, request.catalogue):
        raise Unfit(reason)
    if not request.allow_irreversible and (name := objections.irreversible(plan, request.catalogue)):
        raise Unfit(f"is an irreversible deletion, with `{name}`; --allow-irreversible drafts it all the same")


def _draft(name: str, record: DraftRecord, shapes: Sequence[Shape], catalogue: Catalogue) -> Draft:
    found = list(all_programs(shapes[0].plan, catalogue))
    recipe = recipe_for(shapes, catalogue, LONG_SECONDS, opened=False)
    tier = tier_of(recipe, catalogue)
    if tier is Tier.READ:
        opened = recipe_for(shapes, catalogue, LONG_SECONDS, opened=True)
        recipe = opened if opened == recipe or tier_of(opened, catalogue) is Tier.READ else recipe
    elif any(program.match.feeds for program in found):
        raise Unfit("acts on names that it reads from its input, which a draft can't limit to those seen")
    if any(program.is_listed(policy()["endless"]) for program in found):
        recipe = replace(recipe, seconds=ENDLESS_SECONDS)
    elif tier is Tier.READ and all(call.outcome is not Outcome.TIMED_OUT for call in record.calls):
        recipe = replace(recipe, seconds=QUICK_SECONDS)

    generated = generate(name, describe(recipe, tier, catalogue), recipe, tier, catalogue, record.note)
    written = fingerprint(generated.skill.files.values())
    state = "new" if not record.written[0] else "unchanged" if written in record.written else "updated"
    record = replace(record, written=(written,), cautions=tuple(cautions(recipe, catalogue)))
    return Draft(name, generated.skill, record, generated.warnings, state)
