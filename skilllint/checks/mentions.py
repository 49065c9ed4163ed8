"""What the words around a path in SKILL.md say about it: whose file it is, and whether it should be there yet."""

import re
from itertools import islice, takewhile

from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex
from skilllint.skill.markdown import SHELL_FENCES, Fence
from skilllint.skill.paths import is_env_file

MOST_MENTIONS = 20  # of one path
_WINDOW = 500  # characters that are read on either side of a path

_ROOT = regex(r"[$<{][\w${}<>-]*/\Z")
_AFTER_A_SCRIPT = regex(r"\.(?:sh|py|[cm]?[jt]s)\"?\s[^|;&]*\Z")
_IN_JSON = regex(r'\s*"[\w-]+": ')
_STAND_IN = regex(
    r"(?i)(?:^|[/_.-])(?:foo|bar|xxx+|your|my|path/to|file_?name|script[_-]name)(?:[/_.-]|$)|\.\.\.|[*{<$\[]"
    r"|/(?:example|placeholder)\.\w+$|/(?:x|y|name|topic|file|script)\.\w+$|(?-i:YYYY|NNN)"
)
# Words before a path that make it an illustration.
_ILLUSTRATES = regex(
    r"(?i)\b(?:an?|any|some|each|no) [`*\"']*$|"
    r"\b(?:e\.g\.|for example|for instance|such as|examples?\W*:|like |if (?:there|it|present)|(?:if|whether) \W*$)"
    r"|(?:\[|\btest)(?: !)? -[efsx] [\"']?$"  # a test of whether it is there
)
# And words after it. A line number makes it a place in a sample report.
_NOT_MEANT = regex(r"(?i):\d|[^.\n]{0,60}?\b(?:would|if (?:it )?(?:exists|present|available)|will be \w+ed)\b")
# Words before a path that make it a file that is yet to be made.
_MAKES = regex(
    r"(?i:\b(?:(?:creat|generat|sav|writ|produc|cach|stor)(?:e|es|ed|ing)|written|(?:append|export|output)(?:s|ed)?)"
    r"(?:(?: \w+){0,3} (?:to|at|as|into)|(?: an?| the| new)* (?:template|config|script|page):"
    r"|(?: an?| the| new| file)*)\W*$)"
    r"|(?:(?<![-=])>|\s-o|--out[\w-]*|\b(?:touch|tee))[ =\"']*$"
)
_HEADS_OUTPUTS = regex(
    r"(?i)\W*(?:(?:files?|artifacts?) (?:created|generated|produced|written)|(?:generated|created|output) "
    r"(?:files?|artifacts?)|outputs?|deliverables)\W*"
)
_LIST_ITEM = regex(r"\s*(?:[-*+|]|\d+[.)])[\s:-]|\s*$")
# In a fence with no language, which is as often output as commands, a path counts only in a command that runs it.
_RUNS_IT = regex(
    r"[\s>$]*(?:(?:\w*sh|python[\d.]*|node|bun|deno|npx|tsx|uv|ruby|perl|source|cat|Read)\s.*|\S*/|)", re.ASCII
)
_DIRECTS = regex(
    r"(?i)\b(?:run|execute|use|call|invoke|see|read|load|refer to|consult|with|via|(?:ba|z)?sh|python3?|node)\b"
    r"(?:[ :*]+[\w'-]+){0,3}[ :*`\"'@./]*\Z"
)
# "in", a table's cell, and the Chinese and Japanese words for "see", "refer to", "read" and "load".
_POINTS_AT = regex(r"(?i)(?:\b(?:in|from|per|to|at|follow)|\||[见見]|参考|参照|读取|阅读|加载)[ :\uff1a*`@]*(?:\./)?\Z")
_ORDERS = regex(
    r"(?:^[\s>*+\d.)-]*|[.:]\** )(?:Run|Execute|Use|See|Read)[ :*`]+(?:(?:(?:ba|z)?sh|python3?|node) )?(?:\./)?\Z"
)
_STARTS_AN_ENTRY = regex(r"[\s>#|*+`-]*(?:\d+[.)][\s*`]*)?(?:[\w ]{1,30}[*\s]*:[\s*`]*)?(?:\./)?")
_ENDS_AN_ENTRY = regex(r"[`*]*\s*(?:[-:|(\u2013\u2014\uff1a]|$)")
_ANOTHER_OWNER = regex(r"(?i)(?<!this skill)(?<!the skill)['\u2019]s(?: own)? [`*]*\Z|\b(?:its|their|your) [`*]*\Z")
_OWNER_FOLLOWS = regex(
    r"(?i)[`*)]* \(?(?:in|of|from) (?!th(?:is|e) skill\b)(?:the |your |that )?(?:\S+ ){0,2}?"
    r"(?:skill|repo|repository|project|plugin|workspace)\b"
)
_NAME = r"[a-z0-9]+(?:[-:][a-z0-9]+)+"
# A skill's name earlier in the sentence, or any name of that shape before brackets that hold only paths.
_NAMED_BEFORE = regex(
    rf"(?:(?P<skill>{_NAME})[`*]* skill\b(?:[^.|]|\.\S)*|`(?P<name>{_NAME})`[^.|]*\((?:\s*`[^`]*`,?)*\s*`)\Z"
)
_ITEM_START = regex(r"\n[ \t]*(?:[-*+|#]|\d+[.)]|\n)")
_HEADS_OTHER_SKILLS = regex(r"(?i)#+ .*\b(?:related|sibling|companion|other|adjacent) skills\b")
_ABSENT_BEFORE = regex(
    r"(?i)\b(?:non-?existent|new|former|old|legacy|removed|deleted|planned|future|todo"
    r"|(?:do not|don't|never) \w+|should (?:include|have|contain))\W*\Z"
)
_ABSENT_AFTER = regex(
    r"(?i)[^.\n]{0,80}?(?:\((?:planned|future|todo|optional)\b|\b(?:coming soon|to be (?:creat|add|writt)e[dn]|"
    r"git-?ignored|not yet|does(?: not|n't) exist|no longer exists|(?:was|been) (?:removed|deleted))\b)"
)


class Mention(NamedTuple):
    """One place where SKILL.md names a path."""

    path: str
    start: int
    end: int
    before: str  # on its line; of a link, what stands before its label
    after: str
    is_link: bool
    fence: Fence | None


def mention_at(text: str, start: int, end: int, path: str, fence: Fence | None) -> Mention:
    before = text[max(0, start - _WINDOW) : start].rpartition("\n")[2]
    after = text[end : end + _WINDOW].partition("\n")[0].rstrip()
    is_link = before.endswith(("](", "](<", "](./"))
    return Mention(path, start, end, before.rpartition("[")[0] if is_link else before, after, is_link, fence)


def is_made_by_name(text: str, path: str) -> bool:
    """Whether the text has a file of this name written, without saying where."""
    name = re.escape(path.rpartition("/")[2])
    names = re.finditer(rf"{name}(?<![\w./-]{name})(?![\w/-])", text)  # a search is quick if it starts with text
    return any(_follows_making(mention_at(text, *each.span(), path, None)) for each in islice(names, MOST_MENTIONS))


def _follows_making(mention: Mention) -> bool:
    is_quotation = not mention.before.strip("> \t")
    return not is_quotation and bool(_MAKES.search(_ROOT.sub("", mention.before)))


def is_made(text: str, mention: Mention) -> bool:
    """Whether the text has the file written, or lists it among its results."""
    if _follows_making(mention):
        return True
    above = text[max(0, mention.start - 8 * _WINDOW) : mention.start].split("\n")
    lead_in = next((line for line in reversed(above) if not _LIST_ITEM.match(line)), "")
    return is_entry(mention) and bool(_HEADS_OUTPUTS.fullmatch(lead_in))


def is_reference(mention: Mention) -> bool:
    """Whether a real file is meant, and not a pattern, an illustration or a piece of sample output."""
    path, before, fence = mention.path, mention.before, mention.fence
    if _STAND_IN.search(path) or is_env_file(path) or _ILLUSTRATES.search(_ROOT.sub("", before)):
        return False
    if _NOT_MEANT.match(mention.after):
        return False
    if fence and _AFTER_A_SCRIPT.search(before):  # its argument is the user's file, or one that it makes
        return False
    if fence and _IN_JSON.match(before):  # what a command prints is often shown in its fence
        return False
    if mention.is_link:  # in code, a link is only shown
        return fence is None and before.count("`") % 2 == 0
    return fence is None or fence.info in SHELL_FENCES or (not fence.info and bool(_RUNS_IT.fullmatch(before)))


def is_disowned(mention: Mention) -> bool:
    """Whether the text says that the file is someone else's, or that it isn't there."""
    before, after = mention.before, mention.after
    return bool(
        _ANOTHER_OWNER.search(before)
        or _OWNER_FOLLOWS.match(after)
        or _ABSENT_BEFORE.search(before)
        or _ABSENT_AFTER.match(after)
    )


def is_another_skills(text: str, mention: Mention, own_name: str) -> bool:
    """Whether the path stands under another skill's name, in its sentence, its list item or its section."""
    item = _ITEM_START.split(text[max(0, mention.start - _WINDOW) : mention.start])[-1]
    if named := _NAMED_BEFORE.search(item):
        return (named["skill"] or named["name"]).rpartition(":")[2] != own_name
    heading = text.rfind("\n#", 0, mention.start)
    return not mention.is_link and bool(_HEADS_OTHER_SKILLS.match(text, heading + 1))


def is_in_column_of_examples(text: str, mention: Mention) -> bool:
    if not mention.before.lstrip().startswith("|"):
        return False
    above = reversed(text[max(0, mention.start - 8 * _WINDOW) : mention.start].split("\n"))
    rows = list(takewhile(lambda line: line.lstrip().startswith("|"), above))
    titles = rows[-1].split("|")[mention.before.count("|") :] if rows else []
    return bool(titles) and "example" in titles[0].lower()


def is_ordered(mention: Mention) -> bool:
    """Whether it is a link, or its sentence is a plain order to run or read the file."""
    return mention.is_link or bool(_ORDERS.search(mention.before))


def is_recommended(mention: Mention) -> bool:
    """Whether prose has the file used, and doesn't just speak of it."""
    return bool(_DIRECTS.search(mention.before))


def is_pointed_at(mention: Mention) -> bool:
    """Whether prose says that something is to be found in the file."""
    return bool(_POINTS_AT.search(mention.before))


def is_entry(mention: Mention) -> bool:
    """Whether the path heads a line of a list or a table, with at most its description after it."""
    after = mention.after.removeprefix(")") if mention.is_link else mention.after
    return bool(_STARTS_AN_ENTRY.fullmatch(mention.before) and _ENDS_AN_ENTRY.match(after))
