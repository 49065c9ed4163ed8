"""What a test says about the arguments in it, on each side: equality, lists, and any other set of strings."""

from functools import cache, lru_cache

from skilllint.engine import limits
from skilllint.engine.domain import automata, images
from skilllint.engine.domain.checks import both, common
from skilllint.engine.domain.patterns import literal_strings, own
from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.strings import (
    EMPTY,
    LISTED,
    NONE,
    Strings,
    all_but,
    changed,
    language,
    listing,
    says_nothing,
    spelt_out,
)
from skilllint.engine.domain.values import (
    MAYBE,
    NO_CHECKS,
    REST,
    Api,
    Checks,
    List,
    Record,
    Text,
    Truth,
    Value,
    elements,
    options,
    taint,
)
from skilllint.model.holes import ARGUMENT, CHECKED, HOLE, SKILL_ROOT, UNKNOWN, is_known
from skilllint.model.regexes import regex

HOST_PARTS = (".hostname", ".netloc", ".host", ".origin", ".Host")  # of a parsed URL

# A value that we lost track of is written as unknown text and then its taint, though it may hold none of that.
_MAY_HOLD = regex(f"{UNKNOWN}{HOLE.pattern}+")
_MARKS = ("..", "-", "/")  # to be none of a list's entries matters to a sink only for these


@cache
def numbers() -> Strings:
    return language(own(r"[-+]?[0-9]+(\.[0-9]+)?"))


@cache
def plain_words() -> Strings:
    return Strings(may=own(r"\w+"), sure=own("[a-z]+"))


def checks_on(value: Value, allowed: Strings | None = None) -> Checks:
    """What holds of each argument in a text that is among `allowed`, or else is a number."""
    if isinstance(value, str) and ARGUMENT.fullmatch(value):  # as it mostly is
        allowed = allowed or numbers()
        return NO_CHECKS if allowed == NONE or says_nothing(allowed) else {value: allowed}
    spellings = [
        text for each in options(value) if isinstance(each, (str, Text)) and taint(each) for text in texts(each)
    ]
    if len(spellings) > 1 and len(ARGUMENT.findall("".join(spellings))) > 2 * limits.GUARDED_PARTS:
        return NO_CHECKS
    found: dict[str, list[Checks]] = {}
    for text in spellings:
        checks = NO_CHECKS
        for hole in ARGUMENT.finditer(_MAY_HOLD.sub(lambda run: UNKNOWN * len(run[0]), text)):
            part = _between(allowed or numbers(), text[: hole.start()], text[hole.end() :])
            checks = both(checks, {hole[0]: part})
        for name, part in checks.items():
            found.setdefault(name, []).append({name: part})
    joined = (pair for ways in found.values() for pair in (common(ways) or NO_CHECKS).items())
    return {hole: part for hole, part in joined if part != NONE and not says_nothing(part)}


@lru_cache(maxsize=4096)
def _between(allowed: Strings, before: str, after: str) -> Strings:
    """What a part of the text can be. Beyond the next hole on either side, anything may stand."""
    if not (before or after):
        return allowed
    if not allowed.may:
        return LISTED if allowed.texts else allowed
    near, far = HOLE.split(before)[-1], HOLE.split(after)[0]
    is_open = (near != before, far != after)
    return changed(spelt_out(allowed), lambda each: images.between(each, near, far, *is_open), exact=not any(is_open))


def among(subject: Value, allowed: Strings) -> Truth:
    """A test that holds for just these strings."""
    if not ARGUMENT.search(taint(subject)):
        return MAYBE
    return Truth(checks_on(subject, allowed), checks_on(subject, all_but(allowed)))


def if_empty(value: Value) -> Checks:
    return {each: EMPTY for each in options(value) if isinstance(each, str) and ARGUMENT.fullmatch(each)}


def _listed(subject: Value, values: list[Value], *, certain: bool) -> Truth:
    """A test against a list in which the arguments have no say."""
    if not ARGUMENT.search(taint(subject)) or ARGUMENT.search(taint(*values)):
        return MAYBE
    entries = [text if is_known(text) else CHECKED for value in values for text in texts(value)]
    marks = [mark for mark in _MARKS if certain and mark in values]
    refused = checks_on(subject, all_but(listing(marks))) if marks else NO_CHECKS
    return Truth(checks_on(subject, listing(entries) if entries else LISTED), refused)


def equality(left: Value, right: Value) -> Truth:
    if (ones := _constants(left)) is not None and (others := _constants(right)) is not None:
        return _decided(ones, others, certain=len(others) == 1)
    for subject, other in ((left, right), (right, left)):
        if (test := _listed(subject, [other], certain=True)).true:
            return test
    return Truth(NO_CHECKS, NO_CHECKS)


def membership(item: Value, container: Value) -> Truth:
    permitted: list[Value] = []
    for option in options(container):
        if isinstance(option, List):
            permitted += elements(option.items)
        elif isinstance(option, Record):
            permitted += [taint(option.get(REST)) + UNKNOWN if key == REST else key for key in option.cells]
        elif isinstance(option, Api) or (isinstance(option, str) and len(option) == 1 and HOLE.match(option)):
            permitted.append(option)  # a list that was computed, such as the pools that exist
        elif option is container and isinstance(option, str) and is_known(option):  # a search in text
            letters = automata.made_of(automata.symbols(option))
            return Truth(checks_on(item, Strings(may=letters, sure=spelt_out(listing(option)).sure)), NO_CHECKS)
        elif option is not None:
            return Truth(NO_CHECKS, NO_CHECKS)
    return _listed(item, permitted, certain=isinstance(container, List))


def search(item: Value, text: Value) -> Truth:
    """`".." in text`. A plain word is more likely a key or an option, and no sink minds it."""
    is_marks = isinstance(item, str) and is_known(item) and not any(char.isalnum() for char in item)
    is_text = all(isinstance(each, str | Text | None) for each in options(text))
    return among(text, literal_strings(str(item))) if item and is_marks and is_text else MAYBE


def one_of(item: Value, permitted: list[Value]) -> Truth:
    """Membership in a list that is written out in the test itself, and so can be decided."""
    subjects, constants = _constants(item), [_constants(value) for value in permitted]
    if subjects is not None and all(found is not None and len(found) == 1 for found in constants):
        return _decided(subjects, {value for found in constants for value in found or ()}, certain=True)
    return _listed(item, permitted, certain=True)


def _constants(value: Value) -> set[Value] | None:
    found = options(value)
    for each in found:
        if type(each) is str:
            if not is_known(each.removeprefix(SKILL_ROOT)):
                return None
        elif not (each is None or isinstance(each, int)):
            return None
    return set(found)


def _decided(subjects: set[Value], others: set[Value], *, certain: bool) -> Truth:
    """A test of constants. `certain` says that all of `others` are there at once, and are not alternatives."""
    return Truth(NO_CHECKS if subjects & others else None, None if certain and subjects <= others else NO_CHECKS)
