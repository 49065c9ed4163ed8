import pytest
from support import run, run_json, write_files, write_skill

from skilllint.config.settings import load_config
from skilllint.model.errors import SkillError

READ = {"lucia.tier": "read"}
SCRIPTS = {
    "scripts/a.sh": "touch /etc/motd\nfrobnicate\ncurl https://nas.home.arpa/status\n",
    "scripts/b.py": "import labkit\nlabkit.status()\n",
}
WRITE, UNKNOWN, NETWORK = ("write-in-read-tier", "a.sh"), ("unverified-read-tier", "a.sh"), ("network-call", "a.sh")
MODULE = ("unverified-read-tier", "b.py")
EVERYTHING = {WRITE, UNKNOWN, NETWORK, MODULE}


@pytest.fixture
def repo(tmp_path):
    write_skill(tmp_path / "skills", files=SCRIPTS, metadata=READ)
    return tmp_path


def found(repo, *words):
    findings = run_json("skilllint", "check", *words, cwd=repo)["findings"]
    return {(finding["rule"], finding["path"].rpartition("/")[2]) for finding in findings}


def test_settings(tmp_path):
    cases = {
        "": EVERYTHING,
        'ignore = ["network-call"]': EVERYTHING - {NETWORK},
        'select = ["network-call"]': {NETWORK},
        'select = ["network-call"]\nignore = ["scripts"]': {NETWORK},
        '[per-file-ignores]\n"skills/demo/**/*.py" = ["unverified-read-tier"]': EVERYTHING - {MODULE},
        'exclude = ["b.py"]': EVERYTHING - {MODULE},
        'allowed-hosts = ["*.Home.arpa"]': EVERYTHING - {NETWORK},
        '[commands.frobnicate]\neffect = "read"': EVERYTHING - {UNKNOWN},
        '[modules.python.labkit]\ndefault = "read"': EVERYTHING - {MODULE},
    }
    for number, config in enumerate(cases):
        write_skill(tmp_path / f"{number}/skills", files=SCRIPTS, metadata=READ)
        write_files(tmp_path, {f"{number}/skilllint.toml": config})
    results = [set() for _ in cases]
    for finding in run_json("skilllint", "check", "--ignore", "duplicate-name", cwd=tmp_path)["findings"]:
        number, *_, name = finding["path"].split("/")
        results[int(number)].add((finding["rule"], name))
    assert dict(zip(cases, results, strict=True)) == cases


@pytest.mark.parametrize(
    ("config", "words", "expected"),
    [
        ('ignore = ["network-call"]', ("--select", "network-call,write-in-read-tier"), {NETWORK, WRITE}),
        ('ignore = ["network-call"]', ("--ignore", "unverified-read-tier"), {WRITE}),
        ('ignore = ["ALL"]', ("--isolated",), EVERYTHING),
        ('ignore = ["network-call"]\nper-file-ignores = { "*.py" = ["ALL"] }', ("--no-ignores",), EVERYTHING),
    ],
)
def test_flags_override_the_settings(repo, config, words, expected):
    write_files(repo, {"skilllint.toml": config})
    assert found(repo, *words) == expected


def test_severity_decides_the_exit_code(repo):
    write_files(repo, {"pyproject.toml": '[tool.skilllint.severity]\nwrite-in-read-tier = "warning"\n'})
    done = run("skilllint", "check", cwd=repo)
    assert done.returncode == 0
    assert "warning[write-in-read-tier]" in done.stdout


def test_the_nearest_file_governs_a_skill_from_any_working_directory(repo, tmp_path_factory):
    write_files(repo, {"skilllint.toml": 'select = ["network-call"]', "skills/pyproject.toml": "[project]\n"})
    assert found(tmp_path_factory.mktemp("elsewhere"), repo) == {NETWORK}
    write_files(repo, {"skills/.skilllint.toml": 'select = ["write-in-read-tier"]'})
    assert found(repo) == {WRITE}
    assert found(repo, "--config", "skilllint.toml") == {NETWORK}


@pytest.mark.parametrize("pattern", ["old", "skills/old", "./skills/old/", "skills/old/**", "skills\\old"])
def test_an_excluded_skill_is_checked_only_when_named(tmp_path, pattern):
    write_skill(tmp_path / "skills", "new")
    write_skill(tmp_path / "skills", "old", SCRIPTS, READ)
    assert found(tmp_path, "--exclude", pattern) == set()
    write_files(tmp_path, {"skilllint.toml": f"exclude = ['{pattern}']"})
    assert run_json("skilllint", "check", cwd=tmp_path)["summary"]["skills"] == 1
    assert found(tmp_path, "skills/old") == EVERYTHING


def test_excluding_every_skill_is_named_as_the_cause(repo):
    done = run("skilllint", "check", "--exclude", "skills", cwd=repo)
    assert (done.returncode, done.stderr) == (2, "error: no skill found in .; every one is excluded\n")


def test_a_configuration_inside_an_excluded_folder_is_not_read(repo):
    write_files(repo, {"skilllint.toml": 'exclude = ["vendor"]', "vendor/x/skilllint.toml": "broken"})
    assert found(repo) == EVERYTHING


@pytest.mark.parametrize(
    "content",
    [
        b'targets = ["zeno"]\n',
        b'\xef\xbb\xbfversion = 1\r\ntargets = ["zeno"]\r\n',
        b'[tool.skilllint]\ntargets = ["zeno"]',
    ],
)
def test_a_file_as_people_save_it(tmp_path, content):
    write_files(tmp_path, {"skilllint.toml": content})
    assert load_config(tmp_path).targets == ("zeno",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("ignor = []", "unknown key `ignor`; did you mean `ignore`"),
        ("allowed_hosts = []", "did you mean `allowed-hosts`"),
        ('ignore = ["network-calls"]', "`ignore`: unknown rule `network-calls`; did you mean `network-call`"),
        ('targets = "lucia"', 'such as ["lucia"]'),
        ('targets = ["cluade"]', "did you mean `claude`"),
        ('severity = { secret = "warn" }', "did you mean `warning`"),
        ('severity = "error"', "expected a table"),
        ('allowed-hosts = ["https://a.test"]', "not a host name"),
        ('allowed-hosts = ["a.test:443"]', "not a host name"),
        ('exclude = ["!"]', "not a valid pattern"),
        ('[modules.pyton.x]\ndefault = "read"', "did you mean `python`"),
        ('[commands.x]\nefect = "read"', "did you mean `effect`"),
        ("version = 2", "upgrade skilllint"),
        ("ignore = [", "not valid TOML"),
        ("ignore = []".encode("utf-16"), "not UTF-8"),
        pytest.param("a = " + "[" * 50_000, "nested too deeply", id="deep"),
        pytest.param("#" * 2**21, "larger than 1 MiB", id="large"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(tmp_path, content, message):
    write_files(tmp_path, {"skilllint.toml": content})
    with pytest.raises(SkillError) as error:
        load_config(tmp_path)
    assert "skilllint.toml: " in str(error.value)
    assert message in str(error.value)
