"""A slice of what benchmarks/words.py runs: the words that we read, held against those that the real bash passes."""

import shutil
from collections import Counter

import pytest
from analysing import facts_of

from benchmarks import words
from skilllint.catalogue.data import Catalogue

BASH = shutil.which("bash")
CATALOGUE = Catalogue()
needs_bash = pytest.mark.skipif(not BASH or not words.really_run("c1", BASH), reason="needs bash 4 or newer")


@needs_bash
def test_each_command_gets_the_words_that_bash_gives_it():
    verdicts = {script: words.verdict(script, BASH, CATALOGUE) for script in words.scripts(400, seed=0)}

    assert [script for script, verdict in verdicts.items() if verdict in ("miss", "fault")] == []
    counts = Counter(verdicts.values())
    assert counts["read"] > 4 * counts["gap"] > 0


@needs_bash
def test_a_lost_word_is_noticed(monkeypatch):
    analyse = words.analyse_command
    monkeypatch.setattr(words, "analyse_command", lambda text, catalogue: analyse(text.replace(" -", ""), catalogue))

    assert words.verdict("c1 k - m\n", BASH, CATALOGUE) == "miss"
    assert words.verdict("c1 k m\n", BASH, CATALOGUE) == "read"


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("ls " + "{a,b}" * 10, "too many words"),
        ("ls " + "{" * 200 + "a,b", "too many braces"),
        ("ls $a{1..2}", "names of variables"),
        ("ls $\\\n(pwd)", "not valid shell"),
    ],
)
def test_words_that_cant_be_worked_out_are_a_gap(script, reason):
    assert [reason in gap.reason for gap in facts_of("a.sh", script + "\n").gaps] == [True]


def test_many_words_within_the_limit_are_read():
    assert facts_of("a.sh", "ls " + "{a,b}" * 9 + " ${a}{1..99999} '$\\\n('\n").gaps == ()


SETTINGS = r"""
    x+=m¦x='k m'¦x=¦x=$y$y¦x=k,,m¦x=' k '¦x='{k,m}'¦x='$y'¦x=y¦x=k :¦(x=k)¦: ${e:=k}¦eval x=k¦g() { local x=k; }; g
    a+=(k)¦a[1]=k¦a[3]=k¦a=()¦unset 'a[0]'¦a=($x)¦a=("${a[@]}" k)¦a=k¦a+=k¦a=([0]=k m)
    set -- k 'm n'¦set -- $x¦set -- k m n; shift¦set -- k; set -- "$@" m
    IFS=,; x=k,,m¦IFS=¦IFS=q¦IFS=,; unset IFS¦read x y <<<'k m n'¦read -r x <<<'k\m'¦read x <<<'k\m'
    read -a a <<<'k m'¦printf -v x %s- k m¦printf -v x %.1s km¦printf -v x %c km¦printf -v x %b '\x6b'
    printf -v x '%%%s' k
    x=$(echo -n k; echo m)¦x=$(echo -nE k)¦x=$(echo -- k)¦x=$(echo -e 'k\cm')¦x=$(echo -ee '\x6b')
    x=$(printf 'k\n\n')¦declare -u x=k¦declare -l x; x=K¦declare -i x=1+1¦declare -n x=y¦declare x+=k
"""
USES = r"""
    $x¦"$x"¦$e¦"$@"¦$*¦"$*"¦"$2"¦"${@:2}"¦"${@:1:1}"¦"k$@m"¦"${x/k/m}"¦"${x:1}"¦"${x^}"¦"${x,,}"¦"${x:-k}"¦"${x:+k}"
    "${x#?}"¦"${x#'?'}"¦"${x#\?}"¦"${x%%[ ,]*}"¦"${x##*\ }"¦"${x#"p"}"¦"${x%$y}"¦"${x%[\?q]}"¦${1+"$@"}¦${y:+"${a[@]}"}
    $a¦"${a[@]}"¦${a[*]}¦"${a[*]}"¦"${a[1]}"¦"${a[@]:1}"¦"${a[@]:0:1}"¦"${a[@]: -1}"
    "${a[@]/s/k}"¦"${a[@]#s}"¦"${a[@]^}"
"""


@needs_bash
@pytest.mark.parametrize("setting", words.listed(SETTINGS))
def test_no_expansion_is_given_a_wrong_value(setting):
    verdicts = {use: words.verdict(f"{setting}\nc1 {use}\n", BASH, CATALOGUE) for use in words.listed(USES)}

    assert {use: verdict for use, verdict in verdicts.items() if verdict != "read"} == {}
