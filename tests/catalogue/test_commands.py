"""What a match carries besides its verdict, which the catalogue's own examples cover."""

import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.match import Use
from skilllint.model.holes import ENVIRONMENT, FIRST_ARGUMENT, SCRATCH, SKILL_ROOT, UNKNOWN, UNKNOWN_WORDS

CATALOGUE = Catalogue()
ANY_WORDS = UNKNOWN_WORDS + FIRST_ARGUMENT


def match(line):
    return match_command(shlex.split(line), CATALOGUE)


def values(line, role):
    return [use.value for use in match(line).uses if use.role == role]


@pytest.mark.parametrize("folder", ["/usr/bin", "/opt/homebrew/bin", "~/.local/bin", ".venv/bin", ENVIRONMENT])
def test_a_tool_is_known_in_a_usual_or_unknown_folder(folder):
    assert match(f"{folder}/rm a").name == "rm"


@pytest.mark.parametrize("folder", [".", "/srv/app", "./bin", SKILL_ROOT, f"{SKILL_ROOT}/bin", SCRATCH])
def test_a_file_elsewhere_only_shares_the_name(folder):
    assert match(f"{folder}/ls") is None


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("docker --context nas compose -f a.yml down", "docker compose down"),
        ("sed -ni p a", "sed -i"),
        ("gcloud compute instances delete a", "gcloud compute instances delete"),
        ("git acme a", "git acme"),
        (f"git {UNKNOWN}", "git …"),
    ],
)
def test_the_name_holds_the_subcommands_and_the_deciding_flag(line, name):
    assert match(line).name == name


def test_uses_say_which_word_holds_them():
    assert match("journalctl -xu web --lines=5").uses == (Use("unit", "web", 2, "-u"), Use("count", "5", 3, "--lines"))
    assert match("docker stop -t 5 a b").uses == (Use("container", "a", 4), Use("container", "b", 5))
    assert match("service nginx stop").uses == (Use("unit", "nginx", 1),)


def test_an_inner_command_keeps_its_own_options():
    assert match("sudo -u app A=1 rm -u a").uses[-1] == Use("command", "rm", 4, words=("rm", "-u", "a"))
    assert match("find d -exec cp {} e ;").uses[-1].words == ("cp", f"d/{UNKNOWN}", "e")


def test_code_is_given_the_words_after_it():
    assert match("sh -ec code name -x").uses == (Use("shell", "code", 2, words=("name", "-x")),)
    assert match("python3 -c code -m a").uses == (Use("python", "code", 2, "-c", ("-m", "a")),)
    assert match("python3 -m acme --help").uses == (Use("module", "acme", 2, "-m", ("--help",)),)
    assert match("node a.js --check").uses == (Use("script", "a.js", 1, words=("--check",)),)


def test_standard_input_is_code_only_when_no_other_is_given():
    assert (match("python3 - a").stdin, match("python3 - a").arguments) == ("python", ("a",))
    assert match("ssh nas").stdin == "shell"
    assert match("ssh nas uptime").stdin == match("python3 a.py").stdin == ""


def test_xargs_names_its_placeholder():
    lines = ["xargs -I% rm %", "xargs -i rm {}", "xargs rm -i"]
    assert [match(line).placeholder for line in lines] == ["%", "{}", ""]


def test_a_relative_target_lies_in_the_named_folder():
    assert values("tar -xf a.tar -C /srv", "output") == values("git -C /srv commit", "output") == ["/srv"]
    assert values("git -C /srv clone a b", "output") == ["/srv/b"]
    assert values("git -C /srv clone a /b", "output") == ["/b"]


@pytest.mark.parametrize(
    ("line", "effect"),
    [
        (f"sort {ANY_WORDS}", "opaque"),
        (f"sort -{UNKNOWN} a", "opaque"),
        (f"sort -- {ANY_WORDS}", None),
        (f"sort {FIRST_ARGUMENT}", None),
        (f"ls {ANY_WORDS}", None),
        (f"sudo {ANY_WORDS}", None),  # the inner command answers for it
        (f"sysctl {UNKNOWN}", "opaque"),
        (f"date +{UNKNOWN}", None),
        (f"docker stop {ANY_WORDS}", "destroy"),
        ("az aks version delete", "destroy"),
    ],
)
def test_unknown_words_are_opaque_only_where_they_could_write(line, effect):
    assert match(line).effect == effect


@pytest.mark.parametrize(
    ("marked", "plain", "mark"),
    [
        ("env", "env ls", "credentials"),
        ("kubectl get secret a", "kubectl get pod a", "credentials"),
        ("gh auth token", "gh auth status", "credentials"),
        ("wg showconf wg0", "wg show wg0", "credentials"),
        ("find . -delete", "find .", "irreversible"),
        ("zfs destroy a", "zfs destroy -n a", "irreversible"),
        ("docker compose down -v", "docker compose down", "irreversible"),
        ("git reset --hard", "git reset", "irreversible"),
        ("dd of=/dev/sda", "dd if=/dev/sda", "irreversible"),
    ],
)
def test_marks(marked, plain, mark):
    assert getattr(match(marked), mark)
    assert not getattr(match(plain), mark)


@pytest.mark.parametrize(
    "line",
    ["curl -T a u", "curl -d @a u", "curl -F 'f=@a;type=x' u", "scp a nas:", "rclone copy a b2:", "gh api u --input a"],
)
def test_files_that_are_sent_out(line):
    assert values(line, "upload") == ["a"]


@pytest.mark.parametrize("line", ["curl -d to=a@b.test u", "curl -d @- u", "scp nas:a .", "rsync a b"])
def test_files_that_stay(line):
    assert values(line, "upload") == []


WORDS = st.sampled_from(["-", "--", "-c", "-e", "-exec", "-i", "-m", "-o", ";", "", "exec", ANY_WORDS, UNKNOWN])


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.sampled_from(["awk", "sed", "find", "fd", "tar", "env", "git", "python", "docker", "gh", "rsync", "npx", "dd"]),
    st.lists(WORDS | st.text("-=/\\\"'[({|>sw@:", max_size=8), max_size=6),
)
def test_any_words_give_a_match_that_points_at_them(name, words):
    found = match_command([name, *words], CATALOGUE)
    assert all(-1 <= use.index <= len(words) for use in found.uses)


@pytest.mark.parametrize(
    ("line", "paths"),
    [
        ("df -x tmpfs", []),
        ("df -h -t ext4 --exclude-type tmpfs /srv", ["/srv"]),
        ("du -d 1 /srv", ["/srv"]),
        ("du -x /srv", ["/srv"]),
        ("ls -x -t /srv", ["/srv"]),
    ],
)
def test_a_letter_takes_a_value_only_in_the_tool_that_gives_it_one(line, paths):
    assert values(line, "path") == paths


@pytest.mark.parametrize(
    ("line", "edited"),
    [
        ("sed -i '' s/a/b/ f", ["f"]),
        ("sed -i .bak s/a/b/ f", ["f"]),
        ("sed -i \"''\" s/a/b/ f", ["f"]),
        ("sed -i '\"\"' s/a/b/ f", ["f"]),
        ("sed -i \"''\" -e s/a/b/ f", ["f"]),
        ("sed -i .bak 'w out' f", ["f", "out"]),
        ("sed -i s/a/b/ .env f", [".env", "f"]),
        ("sed -i -e s/a/b/ .env f", [".env", "f"]),
        ("sed -i --expression s/a/b/ .env f", [".env", "f"]),
        (f"sed -i {UNKNOWN} e f", ["e", "f"]),
    ],
)
def test_a_backup_suffix_of_bsd_sed_is_neither_program_nor_file(line, edited):
    assert values(line, "output") == edited
