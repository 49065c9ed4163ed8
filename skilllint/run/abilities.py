"""Works out a skill's abilities from its facts."""

from collections.abc import Iterable, Iterator

from skilllint.catalogue.data import Catalogue
from skilllint.model.abilities import ANY_HOST, UNKNOWN_TIER, Abilities, Ability
from skilllint.model.facts import Effect, EffectKind, Facts
from skilllint.model.findings import Span
from skilllint.model.languages import language_of
from skilllint.model.tiers import Tier
from skilllint.run.suggested import suggested_effects
from skilllint.skill.model import Skill, Unread
from skilllint.skill.plugin import PluginParts, plugin_parts
from skilllint.skill.tokens import without_tokens


def abilities_of(skill: Skill, facts: Facts, catalogue: Catalogue) -> Abilities:
    scripts, effects = facts.scripts, facts.effects
    calls = (effect for effect in effects if effect.kind is EffectKind.NETWORK)
    parts = plugin_parts(skill) if skill.is_plugin else PluginParts(pages=[skill])
    reached = (Ability(each.host, each.span) for each in parts.connections if each.host)
    return Abilities(
        writes=_changes(effects),
        hosts=_ordered((*(Ability(call.host or ANY_HOST, call.span) for call in calls), *reached)),
        secrets=_ordered(Ability(use.name, use.span) for script in scripts for use in script.secrets),
        privileges=_ordered(Ability(each.name, each.span) for script in scripts for each in script.privileges),
        grants=_ordered(Ability(found.grant.text, found.grant.span) for found in facts.grants),
        automatic=_ordered((*_automatic(skill, facts), *(Ability(each.what, each.span) for each in parts.connections))),
        suggests=_changes(effect for page in parts.pages for effect in suggested_effects(page, catalogue)),
        unknown=_ordered((*_unknown(skill, facts), *(Ability(each.message, each.span) for each in parts.problems))),
    )


def needed_tier(facts: Facts, abilities: Abilities) -> str:
    """The label of the tier that the scripts need. It is `read` only where nothing is unknown."""
    if facts.tier is None or (facts.tier is Tier.READ and abilities.unknown):
        return UNKNOWN_TIER
    return facts.tier.label


def _ordered(abilities: Iterable[Ability]) -> tuple[Ability, ...]:
    return tuple(sorted(set(map(_masked, abilities)), key=lambda ability: (ability.span, ability.text)))


def _changes(effects: Iterable[Effect]) -> tuple[Ability, ...]:
    """What destroys comes first, since a card shows only the first few."""
    changes = sorted((each for each in effects if each.tier > Tier.READ), key=lambda each: (-each.tier, each.span))
    found = (Ability(f"{each.what} ({each.thing})" if each.thing else each.what, each.span) for each in changes)
    return tuple(dict.fromkeys(map(_masked, found)))


def _masked(ability: Ability) -> Ability:
    """These texts go into locks and pull requests."""
    return ability._replace(text=without_tokens(ability.text))


def _automatic(skill: Skill, facts: Facts) -> Iterator[Ability]:
    for script in () if skill.is_aetheris else facts.scripts:
        if script.snippet:
            runs = f"{script.snippet.label} runs".lstrip()
            yield Ability(f"{runs} `{' '.join(script.snippet.text.split())}`", script.snippet.span)


def _unknown(skill: Skill, facts: Facts) -> Iterator[Ability]:
    yield from (Ability(effect.what, effect.span) for effect in facts.effects if effect.kind is EffectKind.OPAQUE)
    for script in facts.scripts:
        yield from (Ability(f"{gap.span.path} was not analysed: {gap.reason}", gap.span) for gap in script.gaps)
    for file in skill.unread:
        may_be_run = file.path.split("/")[0] in (skill.manifest, "scripts") or language_of(file.path, b"")
        if may_be_run and file.kind is not Unread.SKIPPED:
            yield Ability(f"{file.path} was not analysed: it {file.reason}", Span(file.path))
