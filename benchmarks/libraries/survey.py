"""Sorts the public names of a Python package into those that only compute and the rest, without running any of it.

    python benchmarks/libraries/survey.py WHEEL_OR_MODULE... --out rules/apis/python/surveys

A name is withheld if any definition of it has a name or a parameter that speaks of files, hosts or programs, or if its
body reaches a call that acts, within a few calls. Of the withheld, those that only open a file for reading are listed
with the parameter that names it. Whatever is withheld stays opaque, unless the module's entry lists it.
"""

import argparse
import ast
import builtins
import importlib.util
import platform
import re
import sysconfig
import textwrap
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

DEPTH = 3  # calls
SKIPPED = re.compile(
    r"(^|/)(tests?|testing|_?examples?|_?vendor(ed)?|benchmarks?|validators|_inductor|_dynamo|torchgen|distutils|f2py|SelfTest|conftest\.py)(/|$)"
)
ACTING_CALL = re.compile(
    r"(subprocess|smtplib|ftplib|webbrowser|requests|httpx|urllib3|aiohttp|pooch|fsspec|huggingface_hub|runpy)\.[a-zP].*"
    r"|os\.(system|popen|exec.*|spawn.*|startfile|remove.*|unlink|rmdir|rename.*|replace|mkdir|makedirs|ch(mod|own)|kill.*"
    r"|(sym)?link|utime|truncate|open)|shutil\.(copy2?|copyfile|copytree|move|rmtree|.*_archive)"
    r"|socket\.(socket|create_.*|getaddrinfo|gethostby.*)|.*\.(urlopen|urlretrieve|build_opener|HTTPS?Connection)"
    r"|(c?[pP]ickle|dill|cloudpickle|joblib|torch|marshal)\.(loads?|Unpickler)|eval|exec|(sqlite3|shelve|dbm)\.(connect|open)"
    r"|ctypes\.(CDLL|cdll\..*)|.*\.(write_text|write_bytes|mkdir|unlink|touch|to_csv|savefig|tofile)"
)
PLACES = re.compile(
    r"paths?|files?|filenames?|filepath|pathname|fname|fp|dir|dirname|directory|folder|urls?|uri|urlpath|infile"
)
ACTING_PARAMETERS = re.compile(
    r"host(name)?|cmd|command|executable|save|download|out(file|dir|path)|logdir|dest|pickle|pretrained"
)
ACTING_WORDS = re.compile(
    r"save(z|fig|txt)?|writer?|im(write|save)|dump|export|(down|up)load|fetch|install|exec(ute)?|popen|spawn|launch"
    r"|serve|connect|send|unlink|rmtree|mkdir|kill|(un)?pickle|hub|memmap|clipboard"
)
INTERNAL = re.compile(
    r"_|tests?$|(ll|fz|pdf|JM)_|Fz[A-Z]|.*_[A-Z]{2}|.*__"
)  # private names, test runners and constants
CHANGING_PARAMETERS = re.compile(r"mode|cache|out|output|overwrite|create|flags?|ur[il]")
READER = re.compile(r"(?i)(im)?read|load|open|parse|from_?|is_|.*(reader|fromfile)$")
CONSTRUCTORS = ("__init__", "__new__", "__call__", "__enter__", "__exit__", "__post_init__")
COMPILED = re.compile(r"^\s*(?:cdef |cpdef )?(def|class) (\w+)\s*(?:\(([^)]*)\))?", re.MULTILINE)


@dataclass
class Definition:
    name: str
    public: bool
    parameters: list[str] = field(default_factory=list)  # the positional ones first, without `self`
    positional: int = 0
    acts: str = ""  # the call that shows it
    calls: set[str] = field(default_factory=set)  # the keys of the package's own functions
    bases: list[str] = field(default_factory=list)


Package = dict[str, list[Definition]]  # a function or class is under its name; a method under "FILE.name"


def speaks_of(name: str, *topics: re.Pattern[str]) -> bool:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    return any(topic.fullmatch(word.lower()) for word in words for topic in topics)


def read_package(sources: Iterable[tuple[str, bytes]]) -> Package:
    package: Package = defaultdict(list)
    exported: set[str] = set()
    for file, source in sources:
        is_public = not re.search(r"/_(?!_init__)", file)
        if file.endswith((".pyx", ".pxi")):
            for kind, name, listed in COMPILED.findall(source.decode(errors="replace")):
                names = [n for n in re.findall(r"(\w+)\s*(?:=[^,]*)?(?:,|$)", listed) if n != "self" and kind == "def"]
                package[f"{file}.{name}"].append(Definition(name, True, names, len(names)))
            continue
        try:
            tree = ast.parse(source)
        except SyntaxError:  # for a newer Python
            continue
        imports = dict(_imports(tree.body))
        exported |= _exports(tree, imports if file.rpartition("/")[2].startswith("__init__") and is_public else {})
        for key, definition in _definitions(tree.body, file, imports, is_public):
            package[key].append(definition)
    for name in exported:
        for definition in package[name]:
            definition.public = True
        package[name] = package[name] or [Definition(name, True)]
    return package


def _flattened(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.If | ast.Try):
            yield from _flattened(node.body + node.orelse)
        else:
            yield node


def _imports(body: Iterable[ast.AST]) -> Iterator[tuple[str, str]]:
    for node in _flattened(list(body)):
        if isinstance(node, ast.Import):
            yield from ((alias.asname, alias.name) for alias in node.names if alias.asname)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield from ((alias.asname or alias.name, f"{module}.{alias.name}") for alias in node.names)


def _exports(tree: ast.Module, imports: dict[str, str]) -> set[str]:
    lists = [
        node.value
        for node in tree.body
        if isinstance(node, ast.Assign | ast.AugAssign)
        and ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target) == "__all__"
    ]
    listed = {part.value for each in lists for part in ast.walk(each) if isinstance(part, ast.Constant)}
    return {name for name in {*listed, *imports} if isinstance(name, str) and name.isidentifier()}


def _definitions(
    body: list[ast.stmt], file: str, imports: dict[str, str], public: bool, prefix: str = ""
) -> Iterator[tuple[str, Definition]]:
    for node in _flattened(body):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            if not any(ast.unparse(each).endswith((".setter", ".deleter")) for each in node.decorator_list):
                yield prefix + node.name, _function(node, file, imports, public)
        elif isinstance(node, ast.ClassDef):
            members = list(_definitions(node.body, file, imports, True, file + "."))
            made = [each for _, each in members if each.name in CONSTRUCTORS]
            first = next((each for each in made if each.name in CONSTRUCTORS[:2]), None)
            bases = [ast.unparse(base).partition("[")[0].rpartition(".")[2] for base in node.bases]
            fields = [ast.unparse(each.target) for each in node.body if isinstance(each, ast.AnnAssign)]
            yield from members
            yield (
                node.name,
                Definition(
                    node.name,
                    public,
                    first.parameters if first else fields,
                    first.positional if first else 0,
                    next((each.acts for each in made if each.acts), ""),
                    {call for each in made for call in each.calls} | set(bases),
                    [] if first else bases,
                ),
            )
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Name) and not target.id.isupper():
                if isinstance(node.value, ast.Name):  # another name for a function
                    yield prefix + target.id, Definition(target.id, public, bases=[prefix + node.value.id])
                elif not prefix and (isinstance(node.value, ast.Call) or file.endswith(".pyi")):
                    yield target.id, Definition(target.id, public)


def _function(
    node: ast.FunctionDef | ast.AsyncFunctionDef, file: str, imports: dict[str, str], public: bool
) -> Definition:
    positional = [each.arg for each in node.args.posonlyargs + node.args.args if each.arg not in ("self", "cls")]
    found = Definition(node.name, public, positional + [each.arg for each in node.args.kwonlyargs], len(positional))
    for part in ast.walk(node):
        if isinstance(part, ast.ImportFrom | ast.Import):
            imports = imports | dict(_imports([part]))
        if not isinstance(part, ast.Call):
            continue
        first, *rest = _steps(part.func)
        called = ".".join([imports.get(first, first), *rest])
        if ACTING_CALL.fullmatch(called) or _opens_to_write(called, part):
            found.acts = called
        elif first in ("self", "cls") and len(rest) == 1:
            found.calls.add(f"{file}.{rest[0]}")
        elif (not rest and first not in imports) or called.startswith((".", file.partition("/")[0] + ".")):
            found.calls.add(called.rpartition(".")[2] if first else "")
    return found


def _steps(node: ast.expr) -> list[str]:
    if isinstance(node, ast.Attribute):
        return [*_steps(node.value), node.attr]
    return [node.id if isinstance(node, ast.Name) else ""]


def _opens_to_write(called: str, call: ast.Call) -> bool:
    if not re.fullmatch(r"((io|codecs|gzip|bz2|builtins)\.)?open|(zipfile\.Zip|h5py\.)File", called):
        return False
    mode = next((each.value for each in call.keywords if each.arg == "mode"), [*call.args, None, None][1])
    return mode is not None and not (isinstance(mode, ast.Constant) and not set(str(mode.value)) & set("wax+"))


def follow_calls(package: Package) -> None:
    """A definition acts if what it calls does, and one that only stands for another takes that one's parameters."""
    for _ in range(DEPTH):
        acting = {key: each.acts for key, definitions in package.items() for each in definitions if each.acts}
        # Further up, an `eval` is nearly always the library compiling text of its own, as SymPy does for every number.
        acting = {key: call for key, call in acting.items() if not call.endswith(("> eval", "> exec"))}
        acting = {key: call for key, call in acting.items() if key not in vars(builtins)}  # `list` is not `hub.list`
        for definition in (each for definitions in package.values() for each in definitions):
            if not definition.acts and (reached := sorted(acting.keys() & {*definition.calls, *definition.bases})):
                definition.acts = f"{reached[0].rpartition('.')[2]} > {acting[reached[0]]}"
            inherited = [each for base in definition.bases for each in package.get(base, ()) if each.parameters]
            if inherited and not definition.parameters:
                definition.parameters, definition.positional = inherited[0].parameters, inherited[0].positional


def doubt(definition: Definition) -> str:
    """Why this may do more than compute, or nothing."""
    named = [name for name in definition.parameters if speaks_of(name, PLACES, ACTING_PARAMETERS)]
    return definition.acts or " ".join(named) or ("its name" if speaks_of(definition.name, ACTING_WORDS) else "")


def opened(definition: Definition) -> str:
    """The ways to give the file that this only reads, or nothing."""
    places = [name for name in definition.parameters if speaks_of(name, PLACES)]
    changes = speaks_of(" ".join(definition.parameters), ACTING_PARAMETERS, CHANGING_PARAMETERS)
    if definition.acts or changes or len(places) != 1 or speaks_of(definition.name, ACTING_WORDS):
        return ""
    position = definition.parameters.index(places[0])
    ways = f"{position} {places[0]}" if position < definition.positional else places[0]
    return ways if READER.match(definition.name) else ""


def by_name(package: Package) -> dict[str, list[Definition]]:
    named = defaultdict(list)
    for definition in (each for definitions in package.values() for each in definitions):
        if definition.public and not INTERNAL.match(definition.name) and definition.name.isascii():
            named[definition.name].append(definition)
    return dict(sorted(named.items()))


def written(checked: str, package: Package) -> str:
    lists: dict[str, list[str]] = defaultdict(list)
    for name, definitions in by_name(package).items():
        ways = {opened(each) for each in definitions if doubt(each)}
        way = ways.pop() if len(ways) == 1 else "" if ways else None
        lists["computes" if way is None else f'opens."{way}"' if way else "withheld"].append(name)
    lines = ["# Made by benchmarks/libraries/survey.py.", f'checked = "{checked}"']
    for key, names in sorted(lists.items()):
        text = textwrap.fill(" ".join(names), 120)
        # tomllib reads a literal string many times faster than a basic one.
        lines.append(f"{key} = '''\n{text}\n'''" if len(text) > 80 else f'{key} = "{text}"')
    return "\n".join(lines) + "\n"


def packages(wheel: Path) -> Iterator[tuple[str, str, Package]]:
    """Each top-level module of a wheel, with the name and version of the distribution."""
    with zipfile.ZipFile(wheel) as archive, warnings.catch_warnings(action="ignore"):
        files = defaultdict(list)
        for name in archive.namelist():
            top = name.partition("/")[0].removesuffix(".py").removesuffix("-stubs")
            if name.endswith((".py", ".pyi", ".pyx", ".pxi")) and top.isidentifier() and not SKIPPED.search(name):
                files[top].append(name)
        for module, names in files.items():
            package = read_package((name, archive.read(name)) for name in names)
            follow_calls(package)
            yield module, " ".join(wheel.name.split("+")[0].split("-")[:2]), package


def standard_module(module: str) -> tuple[str, str, Package]:
    """A module of this Python, from its source and from the stubs that mypy ships, which cover the compiled parts."""
    stubs = Path(importlib.util.find_spec("mypy").origin).with_name("typeshed") / "stdlib"
    sources = [
        (str(file.relative_to(root)).removeprefix("_"), file.read_bytes())
        for root in (Path(sysconfig.get_path("stdlib")), stubs)
        for pattern in (f"{module}.py*", f"_{module}.pyi", f"{module}/**/*.py", f"{module}/**/*.pyi")
        for file in root.glob(pattern)
        if not SKIPPED.search(str(file.relative_to(root)))
    ]
    package = read_package(sources)
    follow_calls(package)
    return module, f"CPython {platform.python_version()}", package


def surveyed(source: str) -> Iterable[tuple[str, str, Package]]:
    return packages(Path(source)) if source.endswith(".whl") else [standard_module(source)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="+", help="wheels, or modules of the standard library")
    parser.add_argument("--out", type=Path, help="write a survey for each module here; else say why names are withheld")
    arguments = parser.parse_args()
    for module, checked, package in (each for source in arguments.sources for each in surveyed(source)):
        if arguments.out:
            (arguments.out / f"{module}.toml").write_text(written(checked, package))
            continue
        for name, definitions in by_name(package).items():
            if reasons := sorted({doubt(each) for each in definitions} - {""}):
                print(f"{module}.{name}: {'; '.join(reasons)}")


if __name__ == "__main__":
    main()
