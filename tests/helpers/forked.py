"""`run` and `run_json` for tests that start `skillpack` many times. A fork spares each the interpreter's start."""

import json
import os
import subprocess
import sys
import tempfile
import warnings

import support

from skillpack import cli

_CRASHED = 99


def run(*words, cwd=None, stdin="", env=None, prepare=lambda: None):
    """As `support.run`. `prepare` is called in the new process."""
    if words[0] != "skillpack" or env:
        return support.run(*words, cwd=cwd, stdin=stdin, env=env)
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(stdin.encode())
        given.seek(0)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # about pytest's own threads
            child = os.fork()
        if not child:
            _become(words, cwd, (given, out, err), prepare)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        stdout, stderr = (os.pread(file.fileno(), 2**24, 0).decode() for file in (out, err))
    assert code != _CRASHED and "internal error" not in stderr, stderr
    return subprocess.CompletedProcess(words, code, stdout, stderr)


def run_json(*words, cwd=None):
    done = run(*words, "--format", "json", cwd=cwd)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def _become(words, cwd, files, prepare):
    try:
        for number, file in enumerate(files):
            os.dup2(file.fileno(), number)
        sys.stdin, sys.stdout, sys.stderr = (open(n, mode, 1) for n, mode in enumerate("rww"))  # noqa: SIM115
        sys.argv = [str(word) for word in words]
        os.environ.pop("SKILLLINT_DEBUG", None)
        os.chdir(cwd or ".")
        prepare()
        cli.main()
    except SystemExit as end:
        os._exit(end.code or 0)
    finally:
        os._exit(_CRASHED)
