"""An entry is closed: a line reads only if every option and variable in it is accounted for."""

import shlex

import pytest

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.remedies import for_command
from skilllint.catalogue.validation import catalogue_problems
from skilllint.model.holes import FIRST_ARGUMENT, UNKNOWN, UNKNOWN_WORDS
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

ANY_WORDS = UNKNOWN_WORDS + FIRST_ARGUMENT
VAULTCTL = {
    "flags": "-q --quiet -[0-9]",
    "values": "--config",
    "dry": "-n --dry-run",
    "options": {"-o --output": "output", "--repo": "address", "-H": "host", "-u": "login"},
    "environment": {"VAULT_HOST": "host", "VAULT_PAGER": "shell", "VAULT_PLUGIN_*": "code"},
    "subcommands": {
        "ls": {"flags": "-l"},
        "rm": "destroy: removes volumes",
        "tidy": {"effect": "write: tidies", "when": {"--repair": "write: repairs", "--list": "read"}},
        "shell": {"privilege": "a root shell"},
    },
}
CLOUD = {"flags": "", "syntax": "groups", "subcommands": {"query list": "read", "delete": "destroy"}}
CATALOGUE = Catalogue(
    commands={
        "vaultctl": VAULTCTL,
        "cloud": CLOUD,
        "strict": {**CLOUD, "syntax": "groups verb-last", "groups": "vm query"},
        "show": {"flags": "*", "values": "-f"},
    }
)


def match(line, catalogue=CATALOGUE):
    return match_command(shlex.split(line), catalogue)


def effects(source, path="a.sh"):
    facts = analyse_script(path, {path: SkillFile(path, source.encode())}, CATALOGUE)
    assert not facts.gaps
    return {(effect.kind.value, effect.host) if effect.host else effect.kind.value for effect in facts.effects}


@pytest.mark.parametrize(
    ("acting", "effect", "harmless"),
    [
        ("vaultctl ls --purge", "opaque", "vaultctl ls --quiet"),
        ("vaultctl --purge ls", "opaque", "vaultctl -l ls"),
        ("vaultctl ls -qx", "opaque", "vaultctl ls -ql5"),
        ("vaultctl ls --qui", "opaque", "vaultctl ls --config --purge"),
        (f"vaultctl ls -{UNKNOWN}", "opaque", f"vaultctl ls {UNKNOWN}"),
        (f"vaultctl ls {ANY_WORDS}", "opaque", f"vaultctl ls -- {ANY_WORDS}"),
        ("vaultctl tidy --list --rep", "write", "vaultctl tidy --list"),
        ("vaultctl tidy --list=false", "write", "vaultctl tidy --list=true"),
        ("vaultctl tidy --list --no-list", "write", "vaultctl tidy --list -q"),
        ("vaultctl rm -n --now a", "opaque", "vaultctl rm -n a"),
        ("vaultctl rm -n --no-dry-run a", "destroy", "vaultctl -n rm a"),
        ("vaultctl rm -n --dry-run=false a", "destroy", "vaultctl rm --dry-run=false -n a"),
        (f"vaultctl rm --dry-run={UNKNOWN} a", "destroy", "vaultctl rm --dry-run=client a"),
        ("vaultctl rm --version=2", "destroy", "vaultctl rm --help"),
        ("vaultctl version --bump", "opaque", "vaultctl version --short"),
        ("service web stop --help", "destroy", "service --help"),
        ("cloud logs query delete", "destroy", "cloud logs query"),
        ("cloud vm acme version", "opaque", "cloud version"),
        ("strict vm query purge", "opaque", "strict query list"),
        ("strict vm purge list", "opaque", "strict vm list"),
        ("ethtool -i eth0 --set-eee eee off", "opaque", "ethtool -i eth0"),
        ("wget -O- -e robots=off -e post_data=a a.test", "opaque", "wget -O- -e robots=off a.test"),
        ("find . -acme", "opaque", "find . -not -empty -print0"),
    ],
)
def test_a_line_reads_only_if_all_of_it_does(acting, effect, harmless):
    assert (match(acting).effect, match(harmless).effect) == (effect, None)


def test_the_message_names_the_option():
    assert "`--purge`" in match("vaultctl ls -q --purge=all").does


def test_an_unlisted_option_counts_unless_a_lasting_file_changes_anyway():
    assert effects("vaultctl ls --purge -o out") == {"write"}
    assert effects("vaultctl ls --purge -o /dev/null") == {"opaque"}
    assert effects('cd "$(mktemp -d)" && vaultctl ls --purge -o out') == {"opaque"}


def test_an_entry_may_say_that_no_option_acts():
    assert match(f"show --anything {ANY_WORDS}").effect is None
    assert (match("show a").has_acting_option, match("vaultctl ls a").has_acting_option) == (False, True)


def test_words_that_cannot_be_options():
    assert match("show a -f b -- c").inert_words == {3, 5}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("VAULT_HOST=nas vaultctl ls", {("network", "nas")}),
        ("export VAULT_HOST=nas; f() { vaultctl ls; }; f", {("network", "nas")}),
        ("env VAULT_HOST=nas vaultctl ls", {("network", "nas")}),
        ("export VAULT_HOST=nas; sh -c 'vaultctl ls'", {("network", "nas")}),
        ("VAULT_HOST=nas vaultctl ls -H pi", {("network", "pi")}),
        ("VAULT_HOST=/run/vault.sock vaultctl ls", set()),
        ("VAULT_HOST=nas true; vaultctl ls", set()),
        ("VAULT_HOST=nas show", set()),
        ("VAULT_PAGER='rm a' vaultctl ls", {"destroy"}),
        ("VAULT_PAGER=cat vaultctl ls", set()),
        ("VAULT_PAGER=true vaultctl ls || rm a", {"destroy"}),
        ('[ -z "$(VAULT_PAGER=true vaultctl ls)" ] || rm a', {"destroy"}),
        ('"$(VAULT_PAGER="echo ls" vaultctl ls)"', {"opaque"}),
        ("VAULT_PLUGIN_DIR=. vaultctl ls", {"opaque"}),
        ("vaultctl ls --repo app@nas:repo", {("network", "nas")}),
        ("vaultctl ls --repo 'host=db name=a'", {("network", "db")}),
        ('vaultctl ls --repo "$(cat place)"', {"network"}),
        ('vaultctl ls --repo "/srv/$NAME"', set()),
    ],
)
def test_variables_and_addresses(source, expected):
    assert effects(source) == expected


@pytest.mark.parametrize(
    "source",
    ['os.environ["VAULT_HOST"] = "nas"\nsubprocess.run(line)', 'subprocess.run(line, env={"VAULT_HOST": "nas"})'],
)
def test_variables_that_a_program_sets(source):
    assert effects(f'import os, subprocess\nline = ["vaultctl", "ls"]\n{source}\n', "a.py") == {("network", "nas")}


@pytest.mark.parametrize(
    "line", ["vaultctl ls -u me:pw", "lftp -u me,pw nas", "smbclient -U me%pw -L nas", "keytool -list -storepass pw"]
)
def test_passwords(line):
    assert [use.value for use in match(line).uses if use.role == "password"] == ["pw"]


def test_privilege():
    assert (match("vaultctl shell").privilege, match("vaultctl ls").privilege) == ("a root shell", "")


@pytest.mark.parametrize(
    ("own", "reads", "opaque"),
    [
        ({"acme": "read"}, "acme --anything", "smartctl --anything"),
        ({"acme": {"subcommands": {"ls": "read"}}}, "acme -x ls --anything", "acme rm"),
        ({"acme": {"like": "smartctl"}}, "acme --anything", "smartctl --anything"),
        ({"zfs": {"subcommands": {"acme": "read"}}}, "zfs -x acme --anything", "zfs list --anything"),
        ({"zfs": {"subcommands": {"list": {"values": "-x"}}}}, "zfs list -o name --anything", "zfs get --anything"),
        ({"zfs": {"values": "-x"}}, "zfs list --anything", "zfs acme"),
        ({"smartctl": {"flags": "--new"}}, "smartctl --new -a /dev/sda", "smartctl --anything"),
        ({"zfs": {"subcommands": {"list": {"flags": "--new"}}}}, "zfs list --new -H", "zfs list --anything"),
    ],
)
def test_an_owners_entry_is_open_unless_it_lists_flags(own, reads, opaque):
    catalogue = Catalogue(commands=own)
    assert catalogue_problems(catalogue) == []
    assert (match(reads, catalogue).effect, match(opaque, catalogue).effect) == (None, "opaque")


def test_an_owners_flag_leaves_the_subcommands_effect_alone():
    catalogue = Catalogue(commands={"systemctl": {"subcommands": {"stop": {"flags": "--new"}}}})
    assert match("systemctl stop --new a", catalogue).effect == "destroy"


def test_the_remedy_for_an_unlisted_option_allows_only_that():
    words = ["smartctl", "--new", "-a", "/dev/sda"]
    assert for_command(words, match_command(words, CATALOGUE), CATALOGUE) == 'commands.smartctl.flags = "--new"'


def test_an_option_before_the_subcommand_can_take_its_effect_out_of_the_folder():
    entry = {"when": {"--elsewhere": {"local": False}}, "subcommands": {"save": "write local"}}
    catalogue = Catalogue(commands={"acme": entry})
    assert (match("acme --elsewhere save", catalogue).effect, match("acme save", catalogue).effect) == ("write", None)
