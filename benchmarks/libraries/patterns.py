"""Shows which of a package's own names a module's entry lets pass as reads, without running any of it.

    python benchmarks/libraries/patterns.py MODULE WHEEL_OR_NPM_TARBALL...

A pattern such as `*.get_*` also covers `get_or_create`. For each pattern that reads, this prints the names that it
covers, and for a wheel why a survey doubts them, unless it is only for a request. Of a long list, it prints those that
are doubted or hold a verb that acts. Last come the entry's names that the packages lack.
"""

import re
import sys
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from survey import by_name, doubt, packages, speaks_of

from skilllint.catalogue.apis import LibraryEntries, library, listed_member
from skilllint.catalogue.data import Catalogue
from skilllint.model.data import Table

SHORT = 25  # names
VERBS = re.compile(
    r"and|or|create|delete|del|remove|set|put|add|save|write|store|reset|update|clear|to|exec|install|revoke|pop|move"
)
DECLARED = re.compile(
    r"^\s*(?:(?:export|declare|public|static|async|abstract|readonly|default|function|class|const)\s+)*([A-Za-z$][\w$]*)"
    r"\??\s*(?:[(<{]|extends|: *(?:async |function|\(|\[|typeof|\{))|(?:prototype|exports)\.([A-Za-z$][\w$]*) *=",
    re.MULTILINE,
)
OF_ANY_CLIENT = re.compile(r"^(requests|httpx|urllib3?|aiohttp|socket|http)\.|urlopen$|^(filter_path|its name|url)$")
NOT_THE_PACKAGE = re.compile(r"/(tests?|examples?|docs?|node_modules|vite)/|\.min\.|[bB]undle")


def declared(archive: Path) -> Iterator[tuple[str, str]]:
    """Each name, with the reason to doubt it or nothing. JavaScript's are found by the look of a declaration."""
    if archive.suffix == ".whl":
        for _, _, package in packages(archive):
            for name, definitions in by_name(package).items():
                reasons = (doubt(each).rpartition("> ")[2] for each in definitions)
                yield name, max((each for each in reasons if not OF_ANY_CLIENT.search(each)), key=len, default="")
        return
    with tarfile.open(archive) as tarball:
        for member in tarball:
            if member.isfile() and re.search(r"\.[cm]?[jt]s$", member.name) and not NOT_THE_PACKAGE.search(member.name):
                source = tarball.extractfile(member).read().decode(errors="replace")
                yield from ((name or assigned, "") for name, assigned in DECLARED.findall(source))


def patterns_of(known: LibraryEntries | None) -> Iterator[tuple[str, Table]]:
    while known:
        yield from known.members.exact.items()
        yield from ((glob, entry) for glob, _, _, entry in known.members.patterns)
        yield from ((name, {"effect": "read"}) for name in sorted(known.reads))
        known = known.base


def report(known: LibraryEntries, names: dict[str, str]) -> Iterator[str]:
    absent, plain, shown = [], [], set()
    for glob, entry in patterns_of(known):
        start, dot, last = glob.rpartition(".")
        covered = [name for name in names if fnmatchcase(name, last)] if last != "*" else []
        if not covered and last not in ("*", "()"):
            absent.append(glob)
        if entry.get("effect", "read") != "read":
            continue
        passing = [name for name in covered if listed_member(known, start.replace("*", "a") + dot + name) == entry]
        passing = [name for name in sorted(passing) if name not in shown]
        shown.update(passing)
        if "*" not in last:
            plain += described((name for name in passing if names[name]), names)
        elif len(passing) > SHORT:
            doubted = (name for name in passing if names[name] or speaks_of(name, VERBS))
            yield f"{glob} ({len(passing)}): {' '.join(described(doubted, names))}"
        elif passing:
            yield f"{glob}: {' '.join(described(passing, names))}"
    if plain:
        yield f"doubted: {' '.join(plain)}"
    if absent:
        yield f"not defined here: {' '.join(dict.fromkeys(absent))}"


def described(chosen: Iterable[str], names: dict[str, str]) -> list[str]:
    return [f"{name}({names[name]})" if names[name] else name for name in chosen]


def main() -> None:
    module, *archives = sys.argv[1:]
    names: dict[str, str] = defaultdict(str)
    for name, reason in (each for archive in archives for each in declared(Path(archive))):
        names[name] = names[name] or reason
    known = library(Catalogue(), "python" if archives[0].endswith(".whl") else "javascript", module)
    if known is None:
        sys.exit(f"{module} has no entry")
    print(*report(known, names), sep="\n")


if __name__ == "__main__":
    main()
