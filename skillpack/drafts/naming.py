"""A draft's name, which says what is done to what, in the catalogue's words for its commands."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, chain, count, takewhile

from skilllint.catalogue.data import Catalogue
from skillpack.drafts.marks import MARK, WordSource, names_in
from skillpack.drafts.plan import Plan, Program, all_programs, flat, programs
from skillpack.drafts.policy import policy
from skillpack.drafts.shapes import Shape

_MAX_NAME = 60  # leaves room for a number
_TELLING = re.compile(r"[a-z][a-z_:-]{1,24}")  # a word that is neither an option nor a value


def slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", MARK.sub(" ", text).lower()))[:_MAX_NAME].strip("-")


def free_name(shapes: Sequence[Shape], catalogue: Catalogue, taken: Container[str]) -> str:
    """The commands' names. If that is taken, the words that set this shape apart are added, and then a number."""
    shape = shapes[0]
    open_words = {slot.value for slot in shape.slots.values()}
    varying = {
        slot.value
        for at, slot in shape.slots.items()
        if any(at not in each.slots or each.slots[at].value != slot.value for each in shapes)
    }
    open_words |= {text for stage in shape.plan if stage.kind == "loop" for text in stage.texts}
    found = subjects(shape.plan, catalogue)
    names = list(dict.fromkeys(slug(f"{_name(program, open_words)} {_file(program, varying)}") for program in found))
    base = _joined(names[:3]) or "command"
    if "-" not in base:  # a tool's name alone doesn't say what the skill is for
        roles = (slot.role for slot in shape.slots.values() if shape.plan[slot.stage].joiner != "|")
        what = next(filter(None, chain(_objects(found[0], varying), roles)), "")
        base = slug(f"{base} {what}" if what else f"{'show' if found[0].only_reads else 'run'} {base}")
    if any(stage.kind == "loop" for stage in shape.plan):
        base = slug(f"{base} each")
    filters = [stage for stage in flat(shape.plan) if stage.joiner == "|" and stage.texts[0] not in ("head", "tail")]
    searched = (use.value for program in all_programs(tuple(filters), catalogue) for use in program.uses("pattern"))
    words = dict.fromkeys(map(slug, (*searched, *(stage.texts[0] for stage in filters), *fixed_words(shape))))
    words = dict.fromkeys(re.sub(r"^\d-", "", word) for word in words)
    telling = [word for word in words if 0 < len(word) <= 20 and f"-{word}-" not in f"-{base}-"]
    telling.sort(key=lambda word: len(word) < 3)  # a lone letter says least
    longer = map(slug, accumulate(telling[:2], lambda name, word: f"{name}-{word}", initial=base))
    return next(name for name in chain(longer, (f"{base}-{number}" for number in count(2))) if name not in taken)


def _joined(names: Sequence[str]) -> str:
    """`docker stop` and `docker start` give docker-stop-start."""
    words: list[str] = []
    for before, name in zip(("", *names), names, strict=False):
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(before.split("-"), name.split("-"), strict=False))
        words += name.split("-")[len(list(shared)) :]
    return slug(" ".join(words))


def _objects(program: Program, varying: Container[str]) -> Iterator[str]:
    """Words for what a bare tool works on, the most telling first."""
    addresses = (*(use.value for use in program.uses("url")), *(word for word in program.words if "://" in word))
    yield from (_service(program, address) for address in addresses if address not in varying)
    yield purpose(program)[0]
    yield from (
        word
        for word in program.words[1:]
        if word.startswith("--") and word not in policy()["cosmetic"] and "=" not in word
    )


def _file(program: Program, varying: Container[str]) -> str:
    """The name of the one file or folder that a general tool such as `cat` is always given."""
    paths = [use.value for use in program.uses("output") or program.uses("path") if use.index > 0]
    paths = paths or [word for word in program.words[1:] if word.startswith("/")]
    if not program.is_among(policy()["named_by_file"]) or len(paths) != 1 or paths[0] in varying:
        return ""
    names = (slug(re.split(r"\*|\.tar\b", part)[0]) for part in reversed(paths[0].split("/")))
    return "-".join(next(filter(None, names), "").split("-")[:3])


def _service(program: Program, url: str) -> str:
    """Whose address it is, by its host or its token, and the last word of its path."""
    host, *path = url.partition("?")[0].rpartition("://")[2].split("/")
    variables = (name.partition("_")[0] for word in program.words for name in names_in(word, WordSource.ENVIRONMENT))
    labels = (
        label
        for label in re.split("[.:]", host)[:2]
        if _TELLING.fullmatch(label) and label not in ("localhost", "api", "www")
    )
    return " ".join(
        (
            next(chain(variables, labels), "port " + host.partition(":")[2] if ":" in host else ""),
            *list(filter(_TELLING.fullmatch, path))[-1:],
        )
    ).strip()


def fixed_words(shape: Shape) -> list[str]:
    slots = {(slot.stage, slot.word) for slot in shape.slots.values()}
    return [
        text
        for number, stage in enumerate(shape.plan)
        for index, text in enumerate(stage.texts)
        if (number, index) not in slots and not stage.is_cd and text != "sudo"
    ]


def purpose(program: Program) -> Sequence[str]:
    """Words for the name of a command's draft, and what the command shows. Either may be empty."""
    found = _by_flag(program)
    return found if any(found) else _listed_purpose([program.match.name.partition(" -")[0]])


def _by_flag(program: Program) -> Sequence[str]:
    flags = [word.partition("=")[0] for word in program.words if word.startswith("-")]
    flags += [f"-{letter}" for flag in flags if flag[1:].isalpha() for letter in flag[1:]]
    return _listed_purpose([f"{program.match.name.partition(' -')[0]} {flag}" for flag in flags])


def _listed_purpose(spellings: Sequence[str]) -> Sequence[str]:
    table = policy()["purposes"]
    return next((table[names] for each in spellings for names in table if each in names.split(", ")), ("", ""))


def subjects(plan: Plan, catalogue: Catalogue) -> list[Program]:
    """The programs that the line is about: not its wrappers, nor the filters, lookups and chatter around them."""
    return list(_leading(plan, catalogue)) or [*all_programs(plan, catalogue)]


def _leading(plan: Plan, catalogue: Catalogue) -> Iterator[Program]:
    for stage in plan:
        if stage.kind == "loop":
            yield from _leading(stage.rounds, catalogue)
        if stage.kind != "command" or stage.is_cd:
            continue
        leads = (stage.joiner != "|" or stage.fed_text) and not stage.only_prints and stage.texts[0] != "sleep"
        for program in programs(stage.texts, catalogue):
            is_wrapper = program.uses("command") and not program.match.elsewhere and not program.uses("path")
            if not is_wrapper and (leads or not program.only_reads):
                yield program
        yield from _leading(stage.remote, catalogue)


def _name(program: Program, open_words: Container[str]) -> str:
    """`sed -i` loses its flag and `backup.sh` its extension. `kubectl get pods` and `systemctl --failed` stay whole."""
    scripts = program.uses("script")
    if not program.elsewhere and (scripts or (not program.known and "/" in program.words[0])):
        script = (scripts[0].value if scripts else program.words[0]).rpartition("/")[2]
        return f"run {script.partition('.')[0]} script"
    name = program.match.name
    if what := _by_flag(program)[0]:
        return f"{name.partition(' -')[0]} {what}"
    rest = program.words[len(name.split()) :]
    if program.words[: len(name.split())] == tuple(name.split()) and not program.uses("command", "shell"):
        if len(rest) == 1 and re.fullmatch("--[a-z-]{3,20}", rest[0]) and rest[0] not in policy()["cosmetic"]:
            return f"{name} {rest[0]}"
        words = takewhile(
            lambda word: _TELLING.fullmatch(word) and word not in open_words,
            rest[: 1 + bool(program.is_opaque or scripts)],
        )
        name = " ".join((name, *words))
    return re.sub(r" -\w\b|\.\w+$", "", name)
