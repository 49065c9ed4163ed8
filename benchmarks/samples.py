"""Sound inputs for each reader, from the project's own tests, rules, docs and skills, for fuzz.py to mutate."""

import io
import json
import re
import sys
import tempfile
import tomllib
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from skilllint.config import baseline, lockfile
from skilllint.hooks import HOOKS
from skilllint.hosts import TARGETS
from skilllint.model.languages import ANALYSED, language_of
from skilllint.model.rulebook import rules
from skilllint.skill.fingerprint import fingerprint
from skilllint.skill.model import MANIFEST, PLUGIN_MANIFEST, SkillFile

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ROOT = Path(__file__).resolve().parent.parent
HEADER = b"---\nname: demo\ndescription: A sample.\nmetadata:\n  lucia.tier: read\n---\n"
PROBE = b"acme $1\ncurl https://a.test\n"
PLUGIN_FILES = (PLUGIN_MANIFEST, "hooks/hooks.json", ".mcp.json", "monitors/monitors.json", "commands/a.md")
MAX_BYTES = 4096

Samples = Iterator[tuple[str, str, bytes]]  # the reader, one of its names, and the content
Files = Iterator[tuple[str, bytes]]


def collect_samples(corpus: Path | None) -> defaultdict[str, list[tuple[str, bytes]]]:
    folders = [ROOT / "tests", ROOT / "builtin", ROOT / "examples", *filter(None, [corpus])]
    files = (*_files(folders), *_cases(), *_rule_examples(), *_catalogue_examples())
    by_file = (sample for path, data in files for sample in _by_reader(path, data))
    samples: defaultdict[str, list[tuple[str, bytes]]] = defaultdict(list)
    for reader, name, data in (*by_file, *_logs(), *_code_mode(), *_stored(), *_lines(), *_plugins(), *_grants()):
        samples[reader].append((name, data))
    return samples


def _by_reader(path: str, data: bytes) -> Samples:
    name, suffix = Path(path).name, Path(path).suffix
    if (language := language_of(path, data)) in ANALYSED:
        yield language.replace("typescript", "javascript"), f"a{suffix}", data
        if len(data) < 200:
            yield "editor", f"scripts/a{suffix}", data
    elif name == MANIFEST:
        yield from (("header", target, data) for target in TARGETS)
        yield from (("editor", MANIFEST, data[:end]) for end in range(len(data), 0, -60))
        yield "plugin", "commands/a.md", data
    elif suffix in (".yaml", ".yml") and b"skills:" in data:
        yield from (
            ("aetheris", "skills.yaml", b"skills:\n" + each)
            for each in re.findall(rb"(?ms)^ +- name:.*?(?=^ {0,2}- name:|\Z)", data)
        )
    elif name == "skilllint.toml":
        yield "config", name, data
    yield from (("plugin", part, data) for part in PLUGIN_FILES if path.endswith(part))


def _files(folders: list[Path]) -> Files:
    for folder in folders:
        for file in sorted(folder.rglob("*")):
            is_test_code = folder.name == "tests" and file.suffix in (".py", ".pyc")
            if ".git" not in file.parts and file.is_file() and file.stat().st_size <= MAX_BYTES and not is_test_code:
                yield file.as_posix(), file.read_bytes()


def _cases() -> Files:
    """The files of the acceptance cases: `--- PATH` starts one, and ` <<<` marks a line."""
    for file in sorted((ROOT / "tests").rglob("*.txt")):
        for path, body in re.findall(rb"^--- (\S+)\n(.*?)(?=^--- |^=== |\Z)", file.read_bytes(), re.M | re.S):
            yield path.decode(), body.replace(b" <<<\n", b"\n")
    for line in (ROOT / "tests/languages/powershell_lines.txt").read_text(encoding="utf-8").splitlines():
        yield "a.ps1", line.partition(" ")[2].replace("⏎", "\n").encode()


def _rule_examples() -> Files:
    for rule in rules().values():
        yield from ((path, text.encode()) for path, text in (*rule.bad.items(), *rule.good.items()))
    for page in sorted((ROOT / "docs").glob("*.md")):
        for text in re.findall(rb"```toml\n(.*?)```", page.read_bytes(), re.S):
            # The entry is then for the program that the probe calls.
            yield from (
                ("skilllint.toml", each) for each in (text, re.sub(rb"\[commands\.\w+", b"[commands.acme", text))
            )


def _catalogue_examples() -> Files:
    """A few examples of each entry as one script, which also takes an argument."""
    for file in sorted((ROOT / "rules/commands").glob("*.toml")):  # as a user's entry for the probe's program
        for entry in re.split(rb"(?m)^(?=\[[\w-]+\]$)", file.read_bytes())[1::4]:
            yield "skilllint.toml", re.sub(rb"(?m)^\[[\w-]+", b"[commands.acme", entry)
    for lines in _command_lines():
        yield "a.sh", "\n".join(['a="$1"', *lines[:3], ""]).encode()
    for language, names in (("python", ["a.py"]), ("javascript", ["a.js", "a.ts"]), ("csharp", ["a.cs"])):
        for file in sorted((ROOT / "rules/apis" / language).glob("*.toml")):
            for entry in tomllib.loads(file.read_text(encoding="utf-8")).values():
                if lines := list(_examples(entry))[:3]:
                    yield from ((name, "\n".join([entry.get("setup", ""), *lines, ""]).encode()) for name in names)


def _command_lines() -> Iterator[list[str]]:
    for file in sorted((ROOT / "rules/commands").glob("*.toml")):
        for entry in tomllib.loads(file.read_text(encoding="utf-8")).values():
            if lines := [line for listed in _examples(entry).values() for line in listed]:
                yield lines


def _examples(entry: Any) -> dict[str, Any]:
    return entry.get("examples", {}) if isinstance(entry, dict) else {}


def _logs() -> Samples:
    """Each format's sample, in stretches of a few rows or messages."""
    for file in sorted((ROOT / "tests/skillpack/transcripts/samples").iterdir()):
        data = file.read_bytes()
        if file.suffix == ".lec":
            yield "log", "log.lec", data
        elif file.suffix == ".jsonl":
            first, *rows = data.splitlines(keepends=True)
            for start in range(len(rows)):
                yield "log", "log", (stretch := b"".join([first, *rows[start : start + 3]]))
                yield "compressed-log", "log.jsonl.zst", zstd.compress(stretch)
        else:
            yield from (("log", "log", json.dumps(each).encode()) for each in _shortened(json.loads(data)))


def _shortened(value: Any) -> Iterator[Any]:
    """Copies in which the largest list has two neighbouring items, or one that is shortened in turn."""
    if isinstance(value, dict) and value:
        key = max(value, key=lambda key: len(str(value[key])))
        yield from (value | {key: each} for each in _shortened(value[key]))
    elif isinstance(value, list):
        for start, item in enumerate(value):
            yield value[start : start + 2]
            yield from ([each] for each in _shortened(item))


def _code_mode() -> Samples:
    scripts = (
        'text((await tools.exec_command({cmd: "df", sandbox_permissions: "require_escalated"})).output)',
        "const a = 's', cmd = `ls ${a}` + ' \\u00e9\\x41\\n'; try { tools.exec_command({cmd}) } catch (e) { text(e) }",
        "for (const h of ['a', 'b']) await tools.exec_command({cmd: `ping ${h}`, login: true, yield_time_ms: 10})",
        "const all = ['df', 'id']; await Promise.all(all.map((cmd) => tools.exec_command({cmd})))",
        "text(await tools.write_stdin({session_id: 4})); await tools.apply_patch('x')",
    )
    item = {"type": "CommandExecution", "command": ["bash", "-lc", "df"], "cwd": "file:///a%20b", "status": "declined"}
    wait = {"type": "function_call", "name": "wait", "call_id": "w", "arguments": '{"cell_id": "7"}'}

    def output(state: str, text: str, id: str = "c") -> dict[str, Any]:
        texts = (f"Script {state}\nWall time 1.0 seconds\nOutput:\n", text)
        return {"type": "custom_tool_call_output", "call_id": id, "output": [{"text": each} for each in texts]}

    endings = (
        [output("failed", 'Script error:\nexec_command failed: Rejected("rejected by user")')],
        [{"type": "item_completed", "item": item}, output("completed", "aborted by user")],
        [output("completed", '{"wall_time_seconds": 1, "output": "", "session_id": 4}')],
        [output("running with cell ID 7", ""), wait, output("completed", '{"exit_code": 2}', "w")],
    )
    for script in scripts:
        yield from (
            ("code-mode", "log", "\0".join([script, "\n".join(map(json.dumps, rows))]).encode()) for rows in endings
        )


def _stored() -> Samples:
    files = {f"demo/{MANIFEST}": HEADER, "demo/scripts/a.sh": b"ls\n" * 20}
    yield "zip", "entries", b"\n".join(b"\x81\xa4" + path.encode() for path in (*files, "demo/a/", "__MACOSX/a"))
    for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for path, data in files.items():
                archive.writestr(zipfile.ZipInfo(path), data, method)
        yield "zip", "skill.zip", packed.getvalue()
    approved = fingerprint([SkillFile(MANIFEST, HEADER), SkillFile("scripts/a.sh", PROBE)])
    first = ("demo", approved, "read", ("network",), {"scripts/a.sh": "0" * 16})
    second = (*first, {"hosts": ("a.test",)}, (lockfile.Accepted("network-call", "scripts/a.sh", 2),))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "file")
        for fields in (first, second):
            lockfile.write_lock(lockfile.Lock(file, {"project/lib/demo": lockfile.LockEntry(*fields)}))
            text = re.sub(rb"(?m)^#.*\n", b"", file.read_bytes())
            yield "lock", lockfile.LOCK_NAME, text
            yield "lock", lockfile.LOCK_NAME, re.sub(rb"tier.*\n", rb"<<<<<<< a\n\g<0>=======\n\g<0>>>>>>>> b\n", text)
        baseline.Baseline(file, Counter([baseline.BaselineEntry("demo", "a.sh", "network-call", "0" * 16)])).write()
        yield "baseline", "baseline.json", file.read_bytes()
    state = json.loads((ROOT / "tests/released/7ebffe2/project/drafts/drafts.json").read_bytes())
    for name, record in state["drafts"].items():
        newer = record | {"asked": 2, "one_off": True}
        yield "draft-records", "drafts.json", json.dumps(state | {"drafts": {name: newer}}).encode()


def _lines() -> Samples:
    """Command lines, as the gate and the drafts get them."""
    lines = (
        "git diff HEAD~1 -- src/app.py | head -50",
        "cd src && A=1 python3 app.py --port=80 2>&1 | tail -n 5 > out",
        "echo 'sh a.sh'; sh -c \"bash tools/own.sh\"\nfind . -name '*.py'",
        "cd lib; env -Cdemo sh scripts/a.sh",
        "cd src; sh ../tools/link.sh",
        'for f in a /srv/*; do du -sh "$f" $(docker ps -q); done',
        'source /etc/app.env && curl -u "me:$APP_PASS" ${APP_URL}/a # why',
        "ssh nas 'docker logs --tail 20 web' || cat <<EOF\na\nEOF",
        'd=lib; if [ -d "$d" ]; then cat $d/demo/scripts/a.sh | sort > f; fi; echo "$(ls ~)"',
        "git commit -m \"$(cat <<'EOF'\nsh lib/demo/scripts/a.sh\nEOF\n)\"",
        "cat > f <<'EOF'\nsh lib/demo/scripts/a.sh\nEOF\nls lib/demo/scripts/a.sh | while read -r f; do wc $f; done",
    )
    for line in (*lines, *(lines[0] for lines in list(_command_lines())[::8])):
        yield from ((reader, "line", line.encode()) for reader in ("gate-line", "declined"))
    events = [{"tool_name": "Bash", "cwd": ".", "tool_input": {"command": line}} for line in lines] + [
        {"tool_name": "run_shell_command", "tool_input": {"command": "sh own.sh", "dir_path": "tools"}},
        {"tool_name": "PowerShell", "tool_input": {"command": "& ./tools/own.sh -A 1"}},
        {"tool_name": "mcp__a__run", "tool_input": {"command": ["ls", "-l"], "workdir": "src"}},
        {"tool_name": "Skill", "tool_input": {"skill": "p:demo"}},
        {"hook_event_name": "UserPromptExpansion", "command_source": "userSettings", "command_name": "/demo"},
        {"argv": ["lib", "--", "run", "demo", "a.sh"], "cmd": "ls"},
    ]
    yield from (("gate-event", host, json.dumps(event).encode()) for host in HOOKS for event in events)


def _plugins() -> Samples:
    command = {"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/a.sh ${user_config.a}"}
    hooks = {"hooks": {"Stop": [{"hooks": [command, {"type": "http", "url": "https://a.test/"}, {"type": "prompt"}]}]}}
    servers = {"mcpServers": {"a": {"command": "npx", "args": ["-y", "${A:-b}"], "env": {}, "headersHelper": "id"}}}
    commands = {"commands": {"a": {"content": "!`id`", "allowedTools": ["Bash(ls:*)"]}, "b": {"source": "./b.md"}}}
    paths = {"hooks": "./a.json", "agents": ["./agents"], "mcpServers": "a.mcpb", "experimental": {"monitors": "./m"}}
    for part in (hooks, servers, commands, paths):
        yield "plugin", PLUGIN_MANIFEST, json.dumps({"name": "p"} | part, indent=1).encode()
    for name, part in zip(PLUGIN_FILES[1:], (hooks, servers, [{"name": "m", "command": "id"}]), strict=False):
        yield "plugin", name, json.dumps(part).encode()


def _grants() -> Samples:
    for rule in re.findall(rb"`(Bash[^`]*)`", (ROOT / "docs/grants.md").read_bytes()):
        yield "grants", "rules", b"Read, " + rule
    yield "grants", "rules", b"Bash(sh ${CLAUDE_SKILL_DIR}/scripts/a.sh *) PowerShell(Remove-Item:*) Edit(./a/**)"
    yield from (("grants", "rules", b"Bash(%s:*)" % lines[0].encode()) for lines in list(_command_lines())[::8])
