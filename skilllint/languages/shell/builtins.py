"""The commands that the shell runs itself, because they act on its own state."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from skilllint.engine import ir
from skilllint.engine.domain.spelling import Line, reworded, texts
from skilllint.engine.domain.values import MAYBE, Items, Stretch, Value, join, many
from skilllint.engine.effects.commands import as_items, run_line
from skilllint.engine.effects.files import recall
from skilllint.engine.effects.paths import change_folder
from skilllint.engine.effects.programs import record_errors, run_here, run_top_level, with_script
from skilllint.engine.effects.quoting import quoted
from skilllint.engine.effects.secret_steps import whole_environment
from skilllint.engine.effects.settings_files import SOURCING, load_settings
from skilllint.engine.effects.working_folder import folders, status_of_move
from skilllint.engine.interpreter.models.formatting import printf
from skilllint.engine.literals import unescaped
from skilllint.engine.machine.contents import dropping, each_of, some_of_them
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import bind, find, home
from skilllint.languages.shell import escapes, nodes
from skilllint.languages.shell.arithmetic import as_name, evaluate_text
from skilllint.languages.shell.expansions import as_prompt
from skilllint.languages.shell.functions import set_function
from skilllint.languages.shell.redirects import input_from
from skilllint.languages.shell.traps import REFUSES_UNSET, note_exit, set_trap
from skilllint.languages.shell.variables import ANY_CASE, LOOKED_UP, OWN_CHILD, assign, lines_of, working_folder
from skilllint.model.facts import EffectKind
from skilllint.model.holes import CHECKED, ENVIRONMENT, NUMBER, SCRATCH, UNKNOWN, UNKNOWN_WORDS, is_known

LAST_PIPE = "-s lastpipe"  # the name under which a process notes that this option may be set
MOVING = ("cd", "pushd", "popd")
Builtin = Callable[[Machine, Line], Value]

_SETTINGS_ONLY = ("/etc/os-release", "/usr/lib/os-release", "/etc/lsb-release")  # these may hold no commands
_ACTIVATE = "/bin/activate"  # in a Python virtual environment


def _options(words: Line, with_values: str = "") -> tuple[dict[str, str], Line]:
    """A builtin's flags by letter, and its operands."""
    flags: dict[str, str] = {}
    while words and words[0].startswith("-"):
        word = words[0]
        end = next((at for at, letter in enumerate(word, 1) if letter in with_values), len(word))
        letters, value = word[1:end], word[end:]
        if not letters.isalpha():
            break
        flags |= dict.fromkeys(letters, "")
        words = words[1:]
        if value:
            flags[letters[-1]] = value
        elif letters[-1] in with_values and words:
            flags[letters[-1]], words = words[0], words[1:]
    return flags, words[1:] if words[:1] == ("--",) else words


def _plain(words: Line) -> Line:
    return tuple([word.replace(UNKNOWN_WORDS, "") for word in words])


def _echo(m: Machine, words: Line) -> Value:
    flags = ""
    while words and words[0][:1] == "-" and words[0][1:] and not words[0][1:].strip("neE"):
        flags, words = flags + words[0], words[1:]
    text, ending = " ".join(words).replace(UNKNOWN_WORDS, ""), "" if "n" in flags else "\n"
    m.print((escapes.echoed(text + ending),) if "e" in flags.rpartition("E")[2] else (text, ending))
    return True


def _printf(m: Machine, words: Line) -> Value:
    flags, words = _options(words, "v")
    if words:
        own = {"q": partial(quoted, m), "b": partial(reworded, change=escapes.echoed)}
        text = printf(m, unescaped(words[0], escapes.IN_FORMAT), as_items(m, words[1:]), own)
        if "v" in flags:
            as_name(m, flags["v"])
            assign(m, flags["v"], text)
        else:
            m.print((text,))
    return True


def _read(m: Machine, words: Line) -> Value:
    flags, names = _options(words, "adinNptu")
    source = input_from(m, flags["u"]) if "u" in flags else m.process.stdin
    if flags.get("d") or "n" in flags or "N" in flags:  # it stops somewhere else than at a line's end
        source = reworded(source, lambda text: UNKNOWN if is_known(text) else text)
    if "r" not in flags:
        source = reworded(source, lambda text: re.sub(r"(?s)\\\n|\\(.)", r"\1", text))
    if "a" in flags:
        fields = reworded(lines_of(m, source, "$" + flags["a"]), lambda text: m.state.new_list(_fields(m, text)))
        assign(m, flags["a"], fields)
    for place, name in enumerate(names or (() if "a" in flags else ("REPLY",))):
        as_name(m, name)
        line = source if flags.get("d") == "" else lines_of(m, source, "$" + name)
        assign(m, name, _field(m, line, names, place) if len(names) > 1 else _without_padding(m, line))
    return MAYBE


def _field(m: Machine, line: Value, names: Line, place: int) -> Value:
    """What `read` gives one of several names. The last takes the rest of the line."""
    own = m.process.env.find("IFS") or find(m, "IFS")
    separator = own.value if own else None
    is_plain = separator is None or (isinstance(separator, str) and len(separator) == 1 and "!" <= separator <= "~")
    spellings = texts(line)
    if not is_plain or not all(is_known(text.replace(SCRATCH, "")) and "\\" not in text for text in spellings):
        return m.derived("read " + names[place], line)
    mark = separator if isinstance(separator, str) else None
    found = [(*(text if mark else text.strip()).split(mark, len(names) - 1)[place:], "")[0] for text in spellings]
    return join([*found, *(each.removesuffix(mark or "") for each in found)])  # the shell may drop a last separator


def _fields(m: Machine, text: str) -> Items:
    for mark in (mark for each in texts(m.process.env.get("IFS")) for mark in each if is_known(mark)):
        text = text.replace(mark, " ")
    return tuple(word if is_known(word) else many(word) for word in text.split())


def _without_padding(m: Machine, line: Value) -> Value:
    return line if m.process.env.get("IFS") == "" else reworded(line, lambda text: text.strip(" \t"))


def _mapfile(m: Machine, words: Line) -> Value:
    flags, names = _options(words, "dnOsuCc")
    name, source = (*names, "MAPFILE")[0], input_from(m, flags["u"]) if "u" in flags else m.process.stdin
    if "C" in flags:
        run_here(m, f'{flags["C"]} {NUMBER} "{UNKNOWN}"', "shell", "mapfile -C")
    assign(m, name, m.state.new_list((many(lines_of(m, source, "$" + name)),)))
    return True


def _getopts(m: Machine, words: Line) -> Value:
    def labelled(text: str) -> str:
        return m.arguments.child(text, "?OPTARG", m.place, "$OPTARG") if text in m.arguments else text

    if len(words) >= 2:
        assign(m, words[1], CHECKED)
        given = words[3:] if len(words) > 3 and len(words[2]) == 2 and is_known(words[2]) else words[2:]  # `-v VALUE`
        taken = each_of(m, m.state.new_list(as_items(m, given)) if given else m.frame.argv)
        # Bound, not assigned: it is the variables that take it that tell the options apart.
        bind(m, home(m, "OPTARG", ir.Binding.NEAREST).cell("OPTARG", ""), reworded(taken, labelled))
    return MAYBE


def _cd(m: Machine, words: Line) -> Value:
    (flags, operands), left = _options(words), folders(m)
    if "n" in flags:  # `pushd -n` only changes the stack
        return True
    change_folder(m, operands[0] if operands and operands[0] != "-" else ENVIRONMENT)
    return status_of_move(m, left)


def _pwd(m: Machine, words: Line) -> Value:
    folder = working_folder(m)
    _note_lookup(m, texts(folder))  # `$(cd "$d" && pwd)`
    m.print((folder, "\n"))
    return True


def _set(m: Machine, words: Line) -> Value:
    if not words:
        m.print((whole_environment(m),))
    for index, word in enumerate(words):
        names_option = index > 0 and words[index - 1].endswith("o")
        if word == "--" or (word[:1] not in "-+" and not names_option):
            m.frame.argv.writes += 1
            m.state.set(m.frame.argv, Stretch((as_items(m, words[index + (word == "--") :]),)))
            break
        if ((word[:1] == "-" and "x" in word) or word == "xtrace") and (prompt := find(m, "PS4")):
            as_prompt(m, prompt.value, "PS4")
        if (word[:1] == "-" and "u" in word) or word == "nounset":
            m.process.scope.cell(REFUSES_UNSET)
        if word[:1] in "-+" and ("e" in word or words[index + 1 : index + 2] == ("errexit",)):
            m.state.set(m.process.stops_on_error, word.startswith("-"))
    return True


def _shift(m: Machine, words: Line) -> Value:
    argv = m.frame.argv
    count = words[0] if words else "1"
    rest = dropping(argv.items, int(count[:3])) if count.isdecimal() else (many(some_of_them(m, each_of(m, argv))),)
    argv.writes += bool(m.frame.looping)
    m.state.set(argv, Stretch((rest,)))
    return True


def _status(m: Machine, words: Line) -> Value:
    if not words:
        return m.process.last_status
    return words[0] == "0" if is_known(words[0]) else MAYBE


def _exit(m: Machine, words: Line) -> Value:
    note_exit(m)
    m.jump(m.process.exits, _status(m, words))
    return None


def _leave_loop(kind: ir.JumpKind, m: Machine, words: Line) -> Value:
    """A count names a loop further out, and one that is too large the outermost."""
    loops, count = m.frame.loops, words[0] if words else "1"
    reached = loops[: int(count[:4])][-1:] if count.isdecimal() else loops
    m.each(reached or [{}], lambda jumps: m.jump(jumps[kind], True) if jumps else None)
    return True


def _return(m: Machine, words: Line) -> Value:
    """Outside a function, in a script that was started and not sourced, bash complains and goes on."""
    frame = m.frame
    is_started = frame.scope is m.process.scope and frame.source.path == m.process.path and not frame.source.origin
    if not is_started and (target := frame.jumps.get("return")):
        m.jump(target, _status(m, words))
    return not is_started


def _eval(m: Machine, words: Line) -> Value:
    return run_here(m, " ".join(_plain(words)), "shell", "eval")


def _source(m: Machine, words: Line) -> Value:
    if not words:
        return False
    if words[0] in _SETTINGS_ONLY:
        return True
    if words[0].startswith(SCRATCH) and words[0].endswith(_ACTIVATE) and recall(m, words[0]) is None:
        assign(m, "VIRTUAL_ENV", words[0].removesuffix(_ACTIVATE))
        return True
    if words[0].endswith(_ACTIVATE):
        _deactivate(m, ())
    if words[0] == "/dev/stdin":
        return m.each(m.spell(m.process.stdin), lambda code: run_here(m, code, "shell", "source"))
    if load_settings(m, SOURCING, words[0]):
        return True
    argv = as_items(m, words[1:]) or None
    acted = m.found.acted
    status = with_script(
        m, words[0], SOURCING, "shell", lambda source, program: run_top_level(m, source, program, m.frame.scope, argv)
    )
    m.found.acted = acted
    return status


def _deactivate(m: Machine, words: Line) -> Value:
    assign(m, "VIRTUAL_ENV", ENVIRONMENT)
    return True


def _trap(m: Machine, words: Line) -> Value:
    words = _options(words)[1]
    if len(words) > 1 and words[0] not in ("-", ""):
        set_trap(m, words[0], words[1:])
    return True


def _where(m: Machine, words: Line) -> Value:
    """`command -v docker` prints a path that behaves as `docker` does."""
    names = _options(words)[1]
    if m.process.out:
        _note_lookup(m, names)
        m.print((join(names or (UNKNOWN,)), "\n"))
    return MAYBE


def _note_lookup(m: Machine, found: Iterable[str]) -> None:
    for text in filter(is_known, found):
        m.process.scope.cell(LOOKED_UP + text)


def _reporting(m: Machine, words: Line) -> Value:
    """It prints something of the shell's own state."""
    if m.process.out:
        m.print((UNKNOWN,))
    return MAYBE


def _hash(m: Machine, words: Line) -> Value:
    if "p" in _options(words)[0]:
        m.effect(EffectKind.OPAQUE, "hash -p", "`hash -p` makes a command's name stand for another program")
    return MAYBE


def _compgen(m: Machine, words: Line) -> Value:
    flags = _options(words, "oAGWFCXPS")[0]
    for letter in "CF":
        if letter in flags:
            run_here(m, flags[letter], "shell", "compgen")
    as_prompt(m, flags.get("W", ""), "compgen -W")
    m.print((UNKNOWN,))
    return MAYBE


def _external(m: Machine, words: Line) -> Value:
    """Run a command, passing over any function of its name."""
    if not words:
        return True
    builtin = BUILTINS.get(words[0])
    return builtin(m, words[1:]) if builtin else run_line(m, words, m.process.stdin)


def _command(m: Machine, words: Line) -> Value:
    flags, rest = _options(words)
    return _where(m, rest) if "v" in flags or "V" in flags else _external(m, rest)


def _exec(m: Machine, words: Line) -> Value:
    if words := _options(words, "a")[1]:
        m.jump(m.process.exits, _external(m, words))
    return True


def _kill(m: Machine, words: Line) -> Value:
    """Only the first word can name the signal. After it, a dash makes a number that of a group."""
    first = "".join(words[:1])
    rest = words[2:] if first in ("-s", "-n") else words[1:] if first.startswith("-") else words
    targets = [word.removeprefix("-") for word in _plain(rest) if word != "--"]
    if all(word in (OWN_CHILD, "") or word.startswith("%") for word in targets):
        return MAYBE
    return run_line(m, ("kill", *words), m.process.stdin)


def _let(m: Machine, words: Line) -> Value:
    for word in words:
        evaluate_text(m, word)
        if (name := word.partition("=")[0].strip("+-*/ ")).isidentifier():
            assign(m, name, NUMBER)
    return MAYBE


def _jobs(m: Machine, words: Line) -> Value:
    m.print((OWN_CHILD, "\n"))
    return True


def _alias(m: Machine, words: Line) -> Value:
    """An alias is followed as a function. It may not be in force, so the plain command counts as well."""
    for name, _, line in (word.partition("=") for word in words if "=" in word):
        code = f'{"command " if line.split()[:1] == [name] else ""}{line} "$@"'
        body = partial(nodes.Evaluate, code, m.at)
        set_function(m, name, join([m.run(ir.Function(name, [], body, m.at)), None]))
    return True


def _misplaced(m: Machine, words: Line) -> Value:
    """The grammar takes a keyword that closes nothing for the name of a command."""
    record_errors(m, m.frame.source, [m.at])
    return MAYBE


def _shopt(m: Machine, words: Line) -> Value:
    if any(word == "lastpipe" or not is_known(word) for word in words):
        m.process.scope.cell(LAST_PIPE)
    if "nocasematch" in words:
        m.process.scope.cell(ANY_CASE)
    return _reporting(m, words)


def _harmless(m: Machine, words: Line) -> Value:
    return MAYBE


_NAMED: dict[str, Builtin] = {
    ": true": lambda m, words: True,
    "false": lambda m, words: False,
    "echo": _echo,
    "printf": _printf,
    "read": _read,
    "mapfile readarray": _mapfile,
    "getopts": _getopts,
    " ".join(MOVING): _cd,
    "pwd": _pwd,
    "set": _set,
    "shift": _shift,
    "exit": _exit,
    "return": _return,
    "break": partial(_leave_loop, "break"),
    "continue": partial(_leave_loop, "continue"),
    "eval": _eval,
    "source .": _source,
    "deactivate": _deactivate,
    "trap": _trap,
    "command builtin": _command,
    "type which": _where,
    "hash": _hash,
    "compgen": _compgen,
    "exec": _exec,
    "kill": _kill,
    "let": _let,
    "jobs": _jobs,
    "alias": _alias,
    "then elif else fi do done esac }": _misplaced,
    "shopt": _shopt,
    "ulimit umask dirs caller help complete times setopt": _reporting,
    "[ test wait unalias disown emulate": _harmless,
}
BUILTINS = {name: builtin for names, builtin in _NAMED.items() for name in names.split()}
