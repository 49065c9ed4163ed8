"""Compare the words that we read in random shell with those that the real bash passes to each command.

    python benchmarks/words.py [--count N] [--seed S]

The scripts are a soup of quotes, escapes, braces, expansions, redirects and separators. Each is run in an empty scratch
folder with no program on PATH, where a handler notes every command. A *miss* is a command that bash ran and that fits
none of ours, although we reported no gap. Unknown text of ours fits anything.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator

from skilllint.catalogue.data import Catalogue
from skilllint.model.holes import HOLE, SCRATCH
from skilllint.run.analysis import analyse_command

SETTINGS = "x='p q'; y=r; e=; a=(s 't u')\n"
# One write for each command, or those of a pipeline would be mixed.
NOTING = r"""
command_not_found_handle() { printf -v n '%s\1' "$@"; printf '%s\2' "$n" >&9; }
exec 9>&1 >&2
enable -n cd
"""
# No text has a slash, and `$0` and `~` are plain names, so a script can name nothing outside its folder.
PIECES = r"""
    k¦k¦m¦-¦-¦--¦-o¦0¦2¦=¦k=¦+¦%¦@¦*¦?¦_¦.¦:¦,¦^¦!¦#¦[¦]¦{¦}¦$¦==¦=~¦é
    \ ¦\k¦\\¦\$¦\"¦\'¦\#¦\;¦\{¦\,¦\-¦\(
    ''¦""¦'k m'¦"k m"¦'"'¦"'"¦'\'¦"\k"¦"\\"¦"\""¦"\$y"¦'$y'¦"$"¦" "¦"#"¦'{k,m}'¦$'k\tm'¦$'\''¦$'\x6b'¦$'\055'¦$"k"
    $x¦$y¦$e¦"$x"¦"$e"¦${y}¦"${x}k"¦"k $y "¦" $y"
    ${e:-k}¦${e:-"k m"}¦"${e:-k m}"¦${y:+-k}¦${e:+k}¦${e:-\k}¦"${e:-'k'}"¦${e-k}
    ${x%q}¦"${x#p }"¦${#x}¦${y^^}¦${x:2}¦"${a[@]}"¦${a[@]}¦"${a[*]}"¦${a[1]}¦$a¦$((1+1))
    {k,m}¦{,k}¦{k,"m"}¦{k,$y}¦{k..m}¦{1..2}¦{k,{m,n}}¦{k}¦{}
    $(c9 k)¦"$(c9 k)"¦`c9 k`¦"`c9 \"k\"`"¦$(c9 ")")¦<(c9 k)
"""
FORMS = r"""
    { @; }¦(@)¦! @¦v=k @¦v=$(@)¦v=`@`¦v=(k $(@))¦export v=$(@)¦>f @¦{ @; } >f¦@ & wait¦! @ || @¦g() { @; }⏎g
    if @; then @; fi¦if ! @; then :; else @; fi¦for v in k; do @⏎done¦for v in $(@) k; do @; done
    case k in k|m) @;; esac¦case $(@) in (*) @⏎esac
    [ -n k ] && @¦[[ $(@) == k ]] || @¦[[ k =~ ^(k|m)$ ]] && @¦[[ k != *$(@)m ]]¦(( $(@) 1 )) && @
    @ <<E⏎k⏎E⏎@¦@ <<E⏎$(@)⏎E⏎:¦@ <<'E'⏎\k $(⏎E⏎@¦@ <<E⏎k `@`⏎E⏎@¦@ <<E | @⏎k⏎E⏎:
    : ${e:-$(@)}¦: "${e:-'$(@)'}"¦: "${e:-`@`}"¦: ${x#$(@)}¦: "${x%"$(@)"}"¦: ${a[$(@)0]}¦: $(($(@)1))¦: "k $(@)"
"""
REDIRECTS = ("2>f", ">f", ">> f", "2>&1", "1>&2", "&>f", "<<<k", "<<< $y", "0<<<k", ">|f", "3<>f", "2>&-")
BLANKS = (" ",) * 12 + ("  ", "\t", " \\\n", " \\\n ", "\\\n ")
SEPARATORS = ("\n", "\n", "\n\n", "; ", ";", " | ", "|", " && ", " &&\n", " # k\n", " |\n")
SLIPS = " \n\t\\'\"`#$(){}[];&|<>=!-"


def scripts(count: int, seed: int) -> Iterator[str]:
    pick = random.Random(seed).choice
    pieces, forms = listed(PIECES), ["@"] * 16 + listed(FORMS)

    def word() -> str:
        if not pick(range(8)):
            return pick(REDIRECTS)
        return pick(("",) * 20 + ("\\\n",)).join(pick(pieces) for _ in range(pick((1, 1, 1, 2, 2, 3))))

    def command() -> str:
        return f"c{pick(range(8))}" + "".join(pick(BLANKS) + word() for _ in range(pick((1, 1, 2, 2, 3))))

    def statement() -> str:
        return re.sub("@", lambda _: command(), pick(forms))

    for _ in range(count):
        script = statement() + "".join(pick(SEPARATORS) + statement() for _ in range(pick((0, 0, 1, 2))))
        for _ in range(pick((0, 0, 1, 1, 2))):
            at = pick(range(len(script) + 1))
            script = script[:at] + pick(SLIPS) + script[at + pick((0, 1)) :]
        yield script + "\n"


def listed(table: str) -> list[str]:
    return [each.replace("⏎", "\n") for row in table.strip().split("\n") for each in row.lstrip().split("¦")]


def really_run(script: str, bash: str) -> list[str]:
    """Each command, with a mark after each of its words. There are none if bash refuses the script."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {"PATH": "nothing", "HOME": "~", "LC_ALL": "C.UTF-8"}
        command = [bash, "-f", "-c", NOTING + SETTINGS + script, "k"]
        try:
            done = subprocess.run(
                command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=2
            )
        except subprocess.TimeoutExpired:
            return []
    commands = [] if done.stderr else done.stdout.decode(errors="replace").split("\2")
    return [command for command in commands if re.fullmatch("c[0-9]\1(.*\1)?", command, re.S)]


def verdict(script: str, bash: str, catalogue: Catalogue) -> str:
    if not (real := really_run(script, bash)):
        return "refused by bash"
    facts = analyse_command(SETTINGS + script, catalogue)
    if facts.gaps:
        return "fault" if any(gap.internal for gap in facts.gaps) else "gap"
    ours = [_pattern(command.texts) for command in facts.commands]
    return "read" if all(any(re.fullmatch(each, line, re.S) for each in ours) for line in real) else "miss"


def _pattern(words: tuple[str, ...]) -> str:
    """A word that is all unknown may also be no word."""
    each = (HOLE.sub(".*", re.escape(re.sub(SCRATCH + r"(/fd\d+|pid)", SCRATCH, word))) for word in words)
    return "".join(f"{word}\1" if word.replace(".*", "") or not word else "(?:.*\1)?" for word in each)


def shrunk(script: str, bash: str, catalogue: Catalogue) -> str:
    kind = verdict(script, bash, catalogue)
    for size in (16, 8, 4, 3, 2, 1):
        for start in reversed(range(0, len(script) - size, max(size // 4, 1))):
            if verdict(shorter := script[:start] + script[start + size :], bash, catalogue) == kind:
                script = shorter
    return script


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    bash, catalogue, counts = shutil.which("bash") or sys.exit("bash is not on PATH"), Catalogue(), Counter[str]()
    for script in scripts(arguments.count, arguments.seed):
        counts[kind := verdict(script, bash, catalogue)] += 1
        if kind in ("miss", "fault"):
            print(f"{kind}: {shrunk(script, bash, catalogue)!r}")
    print(", ".join(f"{kind}: {count}" for kind, count in counts.most_common()))
    sys.exit(bool(counts["miss"] or counts["fault"]))


if __name__ == "__main__":
    main()
