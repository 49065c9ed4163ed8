"""Run a command that asks a question on a terminal."""

import os
import pty
import subprocess


def answer(*words, cwd, reply, meanwhile=lambda: None):
    """Wait for the `[y/N]` prompt, call `meanwhile`, then type `reply`."""
    ours, theirs = pty.openpty()
    words = [str(word) for word in words]
    with subprocess.Popen(words, cwd=cwd, stdin=theirs, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        asked = b""
        while b"[y/N]" not in asked:
            more = os.read(process.stderr.fileno(), 4096)
            assert more, f"it never asked: {asked}"
            asked += more
        meanwhile()
        os.write(ours, f"{reply}\n".encode())
        stdout, stderr = process.communicate(timeout=60)
    os.close(ours)
    os.close(theirs)
    return subprocess.CompletedProcess(words, process.returncode, stdout.decode(), (asked + stderr).decode())
