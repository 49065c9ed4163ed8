"""Run a launch to its end or its time limit, if asked under bubblewrap."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, NamedTuple

from skilllint.hosts.launch import Launch
from skilllint.model.errors import SkillError
from skilllint.skill.limits import KIB
from skillpack.bundles.install import write_files

MAX_CAPTURE = 48 * KIB  # of each stream, from its end, as Lucia keeps
# A read-only mount doesn't stop a connection to a socket, such as Docker's, so the folders that hold them are emptied.
_EMPTIED = ("/tmp", "/run")


class Completion(NamedTuple):
    exit_code: int | None  # None if it ran out of time
    stdout: str
    stderr: str


def require_sandbox() -> None:
    if not shutil.which("bwrap"):
        raise SkillError("--sandbox needs bubblewrap, and `bwrap` is not on PATH; on Debian: apt install bubblewrap")
    trial = subprocess.run([*_sandbox(Path("/usr")), "true"], capture_output=True, check=False)
    if trial.returncode:
        raise SkillError(f"bubblewrap can't make a sandbox here: {os.fsdecode(trial.stderr).strip()}")


def execute(launch: Launch, folder: Path, *, sandbox: bool, capture: bool) -> Completion:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))).resolve()
        if launch.private_copy:
            folder = scratch / "skill" / folder.name
            write_files(launch.private_copy, folder)
        environment = {name: value for name, value in os.environ.items() if name != "LUCIA_SKILL_ARGS"}
        # No fingerprint covers __pycache__, so Python must neither read nor write one in the skill.
        environment |= {"PYTHONPYCACHEPREFIX": str(scratch / "bytecode"), "PYTHONDONTWRITEBYTECODE": "1"}
        environment |= launch.environment
        stdin, *outputs = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
        stdin.write(launch.stdin.encode())
        stdin.seek(0)
        stdout, stderr = outputs if capture else (None, None)
        command = [*(_sandbox(folder) if sandbox else ()), *launch.command]
        try:
            process = subprocess.Popen(
                command, cwd=folder, env=environment, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
            )
        except (OSError, ValueError) as error:
            cause = "it, or its interpreter, is not installed" if isinstance(error, FileNotFoundError) else error
            raise SkillError(f"can't start `{command[0]}`: {cause}") from error
        return Completion(_wait(process, launch.seconds), *map(_tail, outputs))


def _wait(process: "subprocess.Popen[bytes]", seconds: float | None) -> int | None:
    """The exit code as a shell gives it. If the wait ends any other way, so does all that the script started."""
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        code = process.wait(seconds)
    except subprocess.TimeoutExpired:
        return None
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    return code if code >= 0 else 128 - code


def _tail(output: IO[bytes]) -> str:
    output.seek(max(output.seek(0, os.SEEK_END) - MAX_CAPTURE, 0))
    return output.read().decode(errors="replace")


def _sandbox(folder: Path) -> Sequence[str]:
    words = ["bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--ro-bind", "/", "/"]
    words += ["--dev", "/dev", "--proc", "/proc", "--setenv", "TMPDIR", "/tmp"]
    for emptied in filter(os.path.isdir, _EMPTIED):
        words += ["--tmpfs", emptied]
    programs = (path for path in os.get_exec_path() if os.path.dirname(path).startswith(_EMPTIED))
    for kept in (*programs, str(folder)):
        words += ["--ro-bind-try", kept, kept]
    return [*words, "--chdir", str(folder), "--"]
