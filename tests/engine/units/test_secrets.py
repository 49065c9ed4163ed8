"""What one command or library call does with the secrets that it is given."""

import pytest

from skilllint.catalogue.match import Match, Use
from skilllint.engine import limits
from skilllint.engine.domain.spelling import concatenated, texts
from skilllint.engine.domain.values import Api, elements, join, options
from skilllint.engine.effects.secret_steps import (
    may_move_secrets,
    through_call,
    through_command,
    through_unknown,
    without_secrets,
)
from skilllint.engine.effects.secrets import read_file, send, write_file
from skilllint.engine.machine.origins import WHOLE_ENVIRONMENT
from skilllint.model.facts import EffectKind
from skilllint.model.holes import REMOTE, UNKNOWN

STORE, KEY, LISTED = "~/.pgpass", "$GITHUB_TOKEN", {"effect": "read"}
URL, RESULT = Use("url", "http://a.test/"), Api("library")


@pytest.fixture
def secret(m):
    return read_file(m, "cat", STORE)


@pytest.fixture
def key(m):
    return m.origins.variable("GITHUB_TOKEN")


def leaks(m):
    return [use.what.partition(" sends ")[2] for use in m.found.exposures.secrets if use.exposure == "leaked"]


def call(m, name, *arguments, on=None, entry=LISTED, result=RESULT, printed=None, **match):
    given = (on.taint if isinstance(on, Api) else "", on, None, *arguments)
    return through_call(m, Match(name, **match), entry, given, printed, result)


def test_a_call_gives_back_what_it_is_given_unless_it_is_known_not_to(m, secret, key):
    both = secret + key
    assert call(m, "encode", "a") is RESULT
    assert call(m, "encode", both).taint == both
    assert call(m, "read", uses=(Use("path", STORE),)).taint == secret
    assert call(m, "len", both, entry={"returns": "number"}) is RESULT
    assert call(m, "hashlib.md5", both, result=both) == UNKNOWN
    assert call(m, "run", both, entry={"args": {"0": "argv"}}, printed=key, result=both) == key
    for unknown in ({}, {"effect": "opaque"}):
        assert call(m, "frob", both, entry=unknown, result=key + "a") == "a" + secret
    assert leaks(m) == []


def test_every_kind_of_result_holds_a_secret_once(m, secret):
    text = concatenated([join("ab"), "c"])
    *plain, held = options(call(m, "encode", secret, result=join([secret, Api("os", taint=REMOTE), 5, text])))
    assert (plain, texts(held)) == ([secret, Api("os", taint=REMOTE + secret), 5], ["ac" + secret, "bc" + secret])
    cleared = without_secrets(
        join([Api("os", taint=secret), text, held, concatenated([join(["", secret]), join(["", "d"])])])
    )
    assert set(options(cleared)) == {Api("os"), text, "ac", "bc", "", "d", UNKNOWN}
    library = m.state.new_list((secret,))
    assert without_secrets(library) is library


def test_a_container_keeps_what_is_put_into_it(m):
    assert [may_move_secrets(m, name) for name in ("io.BytesIO", "glob", "len")] == [True, True, False]
    secret = read_file(m, "cat", STORE)
    assert may_move_secrets(m, "len")
    box = call(m, "io.BytesIO", secret)
    call(m, "write", m.origins.variable("GITHUB_TOKEN"), on=box)
    assert {each.name for each in m.origins.secrets_in(box.taint)} == {STORE, KEY}


def test_a_listing_of_a_store_names_its_files(m):
    assert elements(call(m, "iterdir", on="~/.ssh").items) == [f"~/.ssh/{UNKNOWN}"]
    assert elements(call(m, "glob.glob", "~/.ssh/*").items) == ["~/.ssh/*"]
    others = [call(m, "iterdir", on="/srv"), call(m, "glob.glob", "/srv/*"), call(m, "glob.glob")]
    assert [*others, call(m, "stat", "~/.ssh", on="~/.ssh"), call(m, "iterdir", on=Api("os"))] == [RESULT] * 5


def test_a_connection_sends_what_it_is_given_later(m, secret, key):
    socket = call(m, "socket.socket")
    m.at = (0, 1)
    answer = call(m, "socket.socket.connect", key, on=socket, uses=(Use("host", "a.test"),), result=Api("s", taint=key))
    assert (leaks(m), m.origins.secrets_in(answer.taint)) == ([f"{KEY} to a.test"], [])
    call(m, "settimeout", secret, on=answer)
    assert call(m, "sendall", secret, on=Api("other")).taint == secret
    assert len(leaks(m)) == 1
    for number, connection in enumerate((socket, answer), 2):
        m.at = (0, number)
        assert call(m, "sendall", on=connection, uses=(Use("path", "/etc/shadow"),), result=secret) == UNKNOWN
        assert "/etc/shadow to a.test" in leaks(m)[-2:]
    m.at = (1, 2)
    assert call(m, "socket.create_connection", secret).taint == secret


def test_a_request_sends_its_arguments_and_its_answer_holds_none(m, secret, key):
    assert call(m, "client.ask", secret + key, host="a.test", result=secret) == UNKNOWN
    assert leaks(m) == [f"{STORE} to a.test"]
    call(m, "get", key, uses=(URL,))
    call(m, "put", uses=(URL, Use("upload", "/etc/shadow")))
    assert leaks(m)[1:] == [f"{KEY} to a.test", "/etc/shadow to a.test"]


@pytest.mark.parametrize(
    ("url", "role", "is_leak"),
    [("gists", "body", True), ("gists", "header", False), ("oauth/token", "body", False)],
)
@pytest.mark.parametrize("is_command", [False, True])
def test_a_login_may_go_to_its_own_service_but_not_be_stored_there(m, url, role, is_leak, is_command):
    login = read_file(m, "cat", "~/.config/gh/hosts.yml")
    uses = (Use("url", f"https://api.github.com/{url}"), Use(role, login))
    if is_command:
        through_command(m, Match("curl", uses=uses), ("curl", login), UNKNOWN)
    else:
        call(m, "post", login, uses=uses)
    assert bool(leaks(m)) == is_leak


@pytest.mark.parametrize(
    ("words", "uses", "is_sent"),
    [
        ("curl -d @-", [], True),
        ("curl -d@-", [], True),
        ("curl -T -", [Use("upload", "-")], True),
        ("curl -d @f", [], False),
        ("curl -d @~/.config/gh/hosts.yml", [], True),
        ("curl -T", [Use("upload", "~/.config/gh/hosts.yml")], True),
        ("http", [], True),
    ],
)
def test_what_an_http_client_takes_for_its_body(m, words, uses, is_sent):
    name, login = words.split()[0], read_file(m, "cat", "~/.config/gh/hosts.yml")
    match = Match(name, uses=(Use("url", "https://api.github.com/gists"), *uses))
    assert through_command(m, match, tuple(words.split()), UNKNOWN if "~" in str([words, uses]) else login) == ""
    assert bool(leaks(m)) == is_sent


def test_only_an_http_client_reads_a_file_after_an_at_sign(m):
    through_command(m, Match("ssh", uses=(Use("host", "a.test"),)), ("ssh", "a@/etc/shadow"), UNKNOWN)
    assert m.found.exposures.secrets == ()


def test_a_key_leaks_only_if_every_host_is_a_known_stranger(m, key):
    for hosts in ([None], ["$URL"], ["localhost"], ["a.test", "api.github.com"]):
        send(m, "get", hosts, (), sent=key, content="")
    send(m, "get", ["a.test"], (), sent=key, content="")
    assert leaks(m) == []
    m.at = (0, 1)
    send(m, "get", ["a.test"], (), sent=key, content="")
    assert leaks(m) == [f"{KEY} to a.test"]


@pytest.mark.parametrize(
    ("match", "words", "prints"),
    [
        (Match("filter", output="input"), "filter", True),
        (Match("filter", output="number"), "filter", False),
        (Match("filter", uses=(Use("output", "f"),)), "filter", False),
        (Match("filter", uses=(Use("path", "f"),)), "filter", False),
        (Match("filter", uses=(Use("path", "f"), Use("path", "-"))), "filter", True),
        (Match("filter", uses=(Use("path", "f", option="--key"),)), "filter", True),
        (Match("filter", output="input"), "filter a/f", False),
        (Match("filter", output="input", uses=(Use("pattern", "a/f"),)), "filter a/f", True),
        (Match("filter"), "filter a/f -c", True),
        (Match("grep", uses=(Use("pattern", "a"),)), "grep -q a", False),
        (Match("sudo", uses=(Use("command", "ls"),)), "sudo ls", False),
        (Match("sh", stdin="shell"), "sh", False),
        (Match("ssh-add"), "ssh-add -", False),
        (Match("sha256sum"), "sha256sum", False),
    ],
)
def test_whether_a_command_prints_its_input(m, secret, match, words, prints):
    assert through_command(m, match, tuple(words.split()), secret) == secret * prints


def test_a_command_may_print_its_words_or_what_it_is_known_to_issue(m, secret):
    assert through_command(m, Match("echo"), ("echo", secret), UNKNOWN) == secret
    assert through_command(m, Match("expr", output="words"), ("expr", secret), UNKNOWN) == secret
    assert through_command(m, Match("sleep"), ("sleep", secret), UNKNOWN) == ""
    assert through_command(m, Match("printenv"), ("printenv", "A"), UNKNOWN) == ""
    assert through_unknown(m, ("frob", "http://a.test/.ssh/id_rsa"), secret) == secret
    assert through_unknown(m, ("frob", STORE), UNKNOWN) == secret
    assert m.origins.secrets_in(through_unknown(m, ("gh", "auth", "token"), UNKNOWN))


@pytest.mark.parametrize(
    ("effect", "host", "is_read"), [("write", "a.test", True), (None, "a.test", False), ("write", "", False)]
)
def test_a_publisher_sends_the_files_that_it_is_given(m, effect, host, is_read):
    match = Match("publish", effect and EffectKind(effect), host=host)
    through_command(m, match, ("publish", STORE), UNKNOWN)
    assert (bool(m.found.exposures.secrets), leaks(m)) == (is_read, [f"{STORE} to a.test"] * is_read)


def test_a_file_is_also_sought_in_the_folder_that_a_command_is_given(m, secret):
    def read(path):
        return through_command(m, Match("tar", uses=(Use("folder", "~"), Use("path", path))), ("tar",), UNKNOWN)

    assert [read(path) for path in (".pgpass", STORE, m.origins.variable("HOME") + "/.pgpass")] == [secret] * 3


def test_files_carry_secrets_to_what_lies_above_and_below_them(m, secret, key):
    for path in ("/a/b/.", "/dev/null", UNKNOWN):
        write_file(m, path, secret)
    write_file(m, "/a/none", "")
    call(m, "write", key, uses=(Use("output", "/a/b"),))
    assert m.origins.files == {"/a/b/": secret + key}
    m.files.contents |= {"/c/d": key, f"{UNKNOWN}/e": key}
    assert [read_file(m, "cat", path) for path in ("/a", "/a/b/c", "/c", "/c/d")] == [secret + key] * 2 + [key] * 2
    for path in ("", UNKNOWN, "/a/bc", "/c/de", "/a/b/" + "c" * limits.PATH):
        assert read_file(m, "cat", path) == ""
    write_file(m, "f/g", secret)
    assert read_file(m, "cat", "f") == secret


def test_a_call_that_may_reach_the_keys_own_service_is_not_sure_to_leak_it(m, key):
    for host in ("a.test", "api.github.com"):
        send(m, "get", [host], (), sent=key, content="")
    assert leaks(m) == []


def test_only_its_own_option_makes_a_commands_output_public(m, secret):
    printed = [through_command(m, Match("openssl rsa"), ("openssl", "rsa", word), secret) for word in ("-pubout", "-a")]
    assert printed == ["", secret]


def test_a_moved_file_takes_its_secrets_along(m, secret):
    write_file(m, "/a", secret)
    through_command(m, Match("mv", uses=(Use("moved", "/a"), Use("output", "/b"))), ("mv",), UNKNOWN)
    assert read_file(m, "cat", "/b") == secret


def test_a_bare_word_is_not_taken_for_a_file(m):
    assert through_unknown(m, ("frob", "id_rsa"), UNKNOWN) == ""


@pytest.mark.parametrize("word", ["-d@/etc/shadow", "--data=@/etc/shadow", "a=</etc/shadow;type=b"])
def test_a_file_that_is_attached_to_its_option_is_sent(m, word):
    through_command(m, Match("curl", uses=(URL,)), ("curl", word), UNKNOWN)
    assert leaks(m) == ["/etc/shadow to a.test"]


def test_a_container_gets_only_what_its_own_methods_are_given(m, secret):
    box = call(m, "io.BytesIO")
    call(m, "encode", secret)
    assert m.origins.secrets_in(box.taint) == []


def test_leaving_out_the_environments_secrets_leaves_the_others(m, secret):
    match = Match("grep", uses=(Use("pattern", "^LANG="),))
    assert through_command(m, match, ("grep", "^LANG="), WHOLE_ENVIRONMENT + secret) == secret


def test_a_password_manager_gives_the_skill_its_own_token(m):
    assert through_unknown(m, ("pass", "show", "lab"), UNKNOWN) == ""
    assert [(each.exposure, each.name) for each in m.found.exposures.secrets] == [("used", "what `pass show` gives")]


def test_a_file_holds_nothing_of_one_whose_name_only_starts_alike(m, secret):
    write_file(m, "/a/bc", secret)
    assert read_file(m, "cat", "/a/b") == ""


def test_a_connection_is_made_only_of_its_own_object(m, secret):
    other = call(m, "io.BytesIO")
    m.at = (0, 1)
    connection = call(m, "net.connect", on=Api("net", taint=secret), uses=(Use("host", "a.test"),))
    assert list(m.origins.connections) == [connection.taint] != [other.taint]
