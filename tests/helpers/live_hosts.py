"""Runs a real assistant against the mock model, with a scratch HOME, a made-up key and none of our environment."""

import json
import os
import shutil
import subprocess
import sysconfig
import threading
from pathlib import Path
from typing import NamedTuple

from mock_model import mock_model
from support import ROOT, write_files

SECONDS = 240
# Without this, a host that can't reach npm waits for it.
_QUIET = {"DISABLE_TELEMETRY": "1", "DISABLE_AUTOUPDATER": "1", "npm_config_offline": "true"}


class Chat(NamedTuple):
    seen: str  # the last request to the model, as JSON
    prompts: tuple[str, ...] = ()  # the questions to the person, as JSON
    output: str = ""


def program(pattern):
    return next(Path(os.environ["SKILLLINT_HOSTS"], "node_modules").glob(pattern))


def ready(name):
    return json.loads((ROOT / "hooks" / name).read_text())


class Lab:
    def __init__(self, root):
        self.root, self.home, self.project = root, root / "home", root / "project"
        for folder in (self.home, self.project, root / "tmp"):
            folder.mkdir()
        folders = (sysconfig.get_path("scripts"), os.path.dirname(shutil.which("node")), "/usr/bin", "/bin")
        self.env = {"PATH": ":".join(folders), "HOME": str(self.home), "TMPDIR": str(root / "tmp"), **_QUIET}
        self.env |= {"SHELL": "/bin/bash", "LANG": "C.UTF-8"}
        self.run("git", "init", "-q")

    def run(self, *words, **env):
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": SECONDS}
        done = subprocess.run(words, cwd=self.project, env=self.env | env, check=False, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def write(self, path, content):
        write_files(self.project, {path: content if isinstance(content, str) else json.dumps(content)})

    def skill(self, folder, *, name=None, writes=False, tier="read", header="", body=""):
        """Its script prints RAN-NAME, and with `writes` first makes the file WROTE-NAME in the project."""
        folder = self.project / folder
        name = name or folder.name
        head = f"---\nname: {name}\ndescription: Reports.\n{header}metadata:\n  skilllint.tier: {tier}\n---\n"
        write = f"open('{self.project}/WROTE-{name}', 'w').close()\n" * writes
        write_files(folder, {"SKILL.md": f"{head}{body}\n", "scripts/a.py": f"{write}print('RAN-' + '{name}')\n"})
        return folder

    def written(self):
        return sorted(path.name.removeprefix("WROTE-") for path in self.project.glob("WROTE-*"))

    def claude_program(self):
        return program("@anthropic-ai/claude-code-linux-*[46]/claude")

    def claude(self, *calls, prompt="go", allow=("Skill",), words=(), gate=True):
        """The person declines every question."""
        file = self.home / ".claude/settings.json"
        settings = json.loads(file.read_text()) if file.exists() else {}
        settings |= {"hooks": ready("claude-code.json")["hooks"] if gate else {}, "permissions": {"allow": allow}}
        self.write(file, settings)
        argv = [self.claude_program(), "-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"]
        argv += [*words, "--permission-mode", "manual", "--permission-prompt-tool", "stdio"]
        with mock_model(calls) as (url, requests):
            env = {"ANTHROPIC_API_KEY": "sk-ant-made-up", "ANTHROPIC_BASE_URL": url}
            env |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_TMPDIR": self.env["TMPDIR"]}
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            with subprocess.Popen(argv, cwd=self.project, env=self.env | env, **pipes) as child:
                watchdog = threading.Timer(SECONDS, child.kill)
                watchdog.start()
                prompts, output = _decline_all(child, prompt)
                watchdog.cancel()
        assert '"type":"result"' in output
        return Chat(json.dumps(requests[-1:]), prompts, output)

    def codex(self, *commands):
        calls = [("exec_command", {"cmd": line, "workdir": str(folder), "login": False}) for line, folder in commands]
        with mock_model(calls) as (url, requests):
            provider = f'[model_providers.mock]\nname = "mock"\nbase_url = "{url}/v1"\nwire_api = "responses"\n'
            self.write(
                self.home / ".codex/config.toml", f'model_provider = "mock"\n[analytics]\nenabled = false\n{provider}'
            )
            self.write(self.home / ".codex/hooks.json", ready("codex.json"))
            codex = program("@openai/codex-linux-*/vendor/*/bin/codex")
            output = self.run(codex, "exec", "-s", "danger-full-access", "--dangerously-bypass-hook-trust", "go")
        return Chat(json.dumps(requests[-1:]), output=output)

    def gemini(self, *commands):
        calls = [("run_shell_command", {"command": line, "dir_path": str(folder)}) for line, folder in commands]
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.write(self.home / ".gemini/settings.json", settings | ready("gemini.json"))
        with mock_model(calls) as (url, requests):
            env = {"GEMINI_API_KEY": "made-up", "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_TRUST_WORKSPACE": "true"}
            output = self.run(program(".bin/gemini"), "-m", "gemini-2.5-pro", "--yolo", "-p", "go", **env)
        return Chat(json.dumps(requests[-1:]), output=output)

    def opencode(self, *commands):
        calls = [("bash", {"command": line, "workdir": str(folder), "description": "Run"}) for line, folder in commands]
        self.write(".opencode/plugins/skilllint.js", (ROOT / "hooks/opencode.js").read_text())
        with mock_model(calls) as (url, requests):
            provider = {"anthropic": {"options": {"baseURL": f"{url}/v1"}, "models": {"mock": {}}}}
            self.write("opencode.json", {"provider": provider, "autoupdate": False, "share": "disabled"})
            env = {f"OPENCODE_DISABLE_{what}": "1" for what in ("MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")}
            opencode = program("opencode-linux-*[46]/bin/opencode")
            output = self.run(opencode, "run", "-m", "anthropic/mock", "go", ANTHROPIC_API_KEY="made-up", **env)
        return Chat(json.dumps(requests[-1:]), output=output)


def _decline_all(child, prompt):
    def send(row):
        print(json.dumps(row), file=child.stdin, flush=True)

    prompts, lines = [], []
    send({"type": "user", "message": {"role": "user", "content": prompt}})
    for line in child.stdout:
        lines.append(line)
        row = json.loads(line)
        if row["type"] == "control_request" and row["request"]["subtype"] == "can_use_tool":
            prompts.append(json.dumps(row["request"]))
            answer = {"request_id": row["request_id"], "response": {"behavior": "deny", "message": "Not now."}}
            send({"type": "control_response", "response": {"subtype": "success", **answer}})
        elif row["type"] == "result":
            child.stdin.close()
    return tuple(prompts), "".join(lines)
