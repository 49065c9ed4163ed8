"""Runs each FOLDER ARGUMENT pair's program in a fork, and notes its commands and the call stack at each sink."""

import atexit
import builtins
import importlib
import json
import os
import signal
import subprocess
import sys
import types

for name in ("asyncio", "collections", "concurrent.futures.thread", "copy", "dataclasses", "pathlib", "tempfile"):
    importlib.import_module(name)  # once, not in each fork
real_open = open


def note(sink):
    frame, lines = sys._getframe(), []
    while frame:
        if frame.f_code.co_filename == "program.py":
            lines += [frame.f_lineno, frame.f_code.co_firstlineno]
        frame = frame.f_back
    with real_open("notes", "a") as notes:
        notes.write(f"{sink}\t{' '.join(map(str, lines))}\n")


def noting_open(path, mode="r"):
    note(f"at {os.path.basename(path)}")
    return real_open(path, mode)


def run(folder, argument):
    os.chdir(folder)
    signal.alarm(10)
    with real_open("program.py") as file:
        try:
            code = compile(file.read(), "program.py", "exec")
        except SyntaxError:
            real_open("invalid", "w").close()
            return
    os.dup2(1, 2)
    sys.argv = ["program.py", argument]
    os.system = subprocess.run = lambda command, **options: note(json.dumps(command))
    builtins.open = noting_open
    sys.modules["__main__"] = main = types.ModuleType("__main__")
    try:
        exec(code, vars(main))
    finally:
        atexit._run_exitfuncs()


for pair in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    if os.fork() == 0:
        try:
            run(*pair)
        finally:
            os._exit(0)
    os.wait()
