"""From the calls that went wrong to drafts: what is skipped, what is grouped, and what is left alone."""

import os
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from skilllint.catalogue.data import Catalogue
from skilllint.model.tiers import Tier
from skilllint.skill.fingerprint import fingerprint
from skillpack.drafts import objections
from skillpack.drafts.coverage import ExistingScript, covering_skill, survey
from skillpack.drafts.description import describe
from skillpack.drafts.generate import Trial, cautions, generate
from skillpack.drafts.naming import fixed_words, free_name
from skillpack.drafts.other_skills import skill_file
from skillpack.drafts.plan import PlainWord, Plan, Stage, Unfit, all_programs, flat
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
    names = _names_by_shape(records, shape_for, request.out)
    taken = {*records, *skill_names, *(os.listdir(request.out) if request.out.is_dir() else ())}
    asked = Counter(call.command for _, call in calls)

    drafts = []
    for shape, name, group in _by_draft(groups, records, names):
        name = name or free_name([shape_for(call.command, call.folder) for call in group], catalogue, taken)
        record = records.get(name, DraftRecord())
        record = replace(record, calls=tuple(dict.fromkeys((*record.calls, *group))), note=request.note or record.note)
        times = max(record.asked, len(record.calls), sum(asked[command] for command in record.commands))
        try:
            if reason := _LEFT_ALONE.get(status_of(request.out, name, record)):
                raise Unfit(reason.format(name))
            shapes = [each for each in _shapes(record, shape_for) if each.key == shape.key]
            drafts.append(_draft(name, replace(record, asked=times), shapes, catalogue))
            taken.add(name)
        except Unfit as reason:
            skipped |= {call.command: str(reason) for call in group}
    if not request.dry_run:
        save(request.out, records, {draft.name: (draft.record, draft.skill.files.values()) for draft in drafts})
    return sorted(drafts, key=lambda draft: draft.rank), skipped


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


def _shapes(record: DraftRecord, shape_for: ShapeFor) -> Iterator[Shape]:
    for line in dict.fromkeys((call.command, call.folder) for call in record.calls):
        with suppress(Unfit):  # then no new call has this shape either
            yield shape_for(*line)


def _names_by_shape(records: Records, shape_for: ShapeFor, out: Path) -> dict[Hashable, str]:
    """Shapes are worked out afresh, so that a change to the catalogue doesn't bring a discarded draft back.

    Drafts that an earlier release kept apart may now share a shape. New calls then go to one that the owner decided on.
    """
    ordered = sorted(records, key=lambda name: status_of(out, name, records[name]) is not Status.WAITING)
    return {shape.key: name for name in ordered for shape in _shapes(records[name], shape_for)}


def _by_draft(
    groups: Sequence[tuple[Shape, list[Evidence]]], records: Records, names: dict[Hashable, str]
) -> Iterator[tuple[Shape, str, list[Evidence]]]:
    """Each group with its draft's name, if it has one yet. A call that a draft was made from stays with that draft."""
    owners = {(call.command, call.folder): name for name, record in records.items() for call in record.calls}
    done: set[str] = set()
    for shape, group in groups:
        parts: dict[str, list[Evidence]] = {}
        for call in group:
            parts.setdefault(owners.get((call.command, call.folder)) or names.get(shape.key, ""), []).append(call)
        yield from ((shape, name, part) for name, part in parts.items() if name not in done)
        done |= parts.keys() - {""}


def _is_particular(plan: Plan, catalogue: Catalogue) -> bool:
    signs = policy()["one_offs"]
    return any(
        program.is_among(signs["commands"]) or re.search(signs["words"], " ".join(program.words))
        for program in all_programs(plan, catalogue)
    )


def _object_to(plan: Plan, request: DraftRequest) -> None:
    if all(stage.is_cd or stage.only_prints for stage in flat(plan)):
        raise Unfit("runs no program")
    if reason := objections.objection(plan, request.catalogue):
        raise Unfit(reason)
    if not request.allow_irreversible and (name := objections.irreversible(plan, request.catalogue)):
        raise Unfit(f"is an irreversible deletion, with `{name}`; --allow-irreversible drafts it all the same")


def _draft(name: str, record: DraftRecord, shapes: Sequence[Shape], catalogue: Catalogue) -> Draft:
    found = list(all_programs(shapes[0].plan, catalogue))
    is_endless = any(program.is_listed(policy()["endless"]) for program in found)
    longest = ENDLESS_SECONDS if is_endless else LONG_SECONDS
    is_quick = not is_endless and all(call.outcome is not Outcome.TIMED_OUT for call in record.calls)
    # Most drafts read, so the script is first written as a read's would be.
    trial = Trial(recipe_for(shapes, catalogue, QUICK_SECONDS if is_quick else longest, opened=False), catalogue)
    if trial.tier is Tier.READ:
        opened = Trial(recipe_for(shapes, catalogue, trial.recipe.seconds, opened=True), catalogue)
        trial = opened if opened.recipe != trial.recipe and opened.tier is Tier.READ else trial
    elif any(program.match.feeds for program in found):
        raise Unfit("acts on names that it reads from its input, which a draft can't limit to those seen")
    elif is_quick:
        trial = Trial(replace(trial.recipe, seconds=longest), catalogue)

    generated = generate(name, describe(trial.recipe, trial.tier, catalogue), trial, record.note)
    written = fingerprint(generated.skill.files.values())
    state = "new" if not record.written[0] else "unchanged" if written in record.written else "updated"
    record = replace(record, written=(written,), cautions=tuple(cautions(trial)))
    record = replace(record, one_off=record.asked == 1 and _is_particular(shapes[0].plan, catalogue))
    return Draft(name, generated.skill, record, generated.warnings, state)
