"""The fixed parts of a generated script. A script holds only those that it uses."""

TOP = """\
DEADLINE = time.monotonic() + {seconds}
OUTPUT = tempfile.TemporaryFile()
MAX_OUTPUT = 32_000  # bytes
"""
ARGUMENTS = '''\
def arguments():
    """Read the JSON in LUCIA_SKILL_ARGS, and any `--name value` pairs."""
    parser = argparse.ArgumentParser(usage=argparse.SUPPRESS, argument_default=argparse.SUPPRESS)
{options}\
    try:
        args = {{**json.loads(os.environ.get("LUCIA_SKILL_ARGS") or "{{}}"), **vars(parser.parse_args())}}
    except (TypeError, ValueError):
        sys.exit("LUCIA_SKILL_ARGS must be a JSON object")
    if {strays}:
        sys.exit({complaint})
    return args
'''
EXPAND = """\
def expand(pattern):
    return sorted(glob.glob(pattern)) or [pattern]
"""
CAPTURE = '''\
def captured(file, failure):
    """What a command printed into the file. Without it, the commands that follow would mislead."""
    if failure:
        sys.exit(failure)
    file.seek(0)
    return file.read().decode(errors="replace").rstrip("\\n")
'''
CHECK = '''\
def checked(word):
    """A word from a command's output must be a plain name, so that it can't be taken for an option."""
    if not re.fullmatch("[A-Za-z0-9_/][A-Za-z0-9_.:/@+,-]{0,254}", word) or ".." in word:
        sys.exit(f"a command printed {ascii(word[:80])}, which is not a plain name")
    return word
'''
SETTING = '''\
def setting(name, starts_word=False):
    """A value from the environment. It is kept out of the output."""
    value = os.environ.get(name, "")
    if not value:
        sys.exit(f"the variable {name} is not set: set it in the environment that this script runs in")
    if starts_word and value.startswith("-"):
        sys.exit(f"the variable {name} must not start with a dash")
    HIDDEN[name] = value
    return value
'''
SOURCE = r'''def load_settings(path):
    """Read NAME=value lines into the environment. The file is never run."""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        lines = file.read().split("\n")
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        found = re.fullmatch(SETTING_LINE, line.strip())
        if not found or re.fullmatch("PATH|ENV|BASH_ENV|(LD|DYLD)_.*", found[1]):
            sys.exit(f"{path}:{number}: this script takes only NAME=value lines, and none that chooses programs")
        value = found[2] or found[3] or os.path.expanduser(found[4] or "")
        os.environ[found[1]] = value
        if len(value) >= 8 or re.search("PASS|TOKEN|SECRET|KEY", found[1]):
            HIDDEN[found[1]] = value
'''
SETTING_LINE = r"""(?:export +)?([A-Za-z_]\w*)=(?:'([^'\0]*)'|"([^"$`\\\0]*)"|([^\s'"$`\\;&|<>()\0]*))(?:\s+#.*)?"""
START = '''\
def start(argv, stdin=subprocess.DEVNULL, stderr=OUTPUT, fine=()):
    """Start a program whose output feeds the next one. It may be ended by SIGPIPE, when that one has read enough."""
    process = subprocess.Popen(argv, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr)
    atexit.register(process.kill)
    FEEDING.append((argv[0], process, (0, -13, 141, *fine)))
    return process.stdout


def finish_pipeline():
    for name, process, fine in reversed(FEEDING):
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(1)  # some programs take a closed pipe for an error
        process.stdout.close()
        if process.wait(DEADLINE - time.monotonic()) not in fine:
            FAILED.append(f"{name} failed with status {process.returncode}")
    FEEDING.clear()
'''
RUN = '''\
def run(argv, stdin=subprocess.DEVNULL, stdout=OUTPUT, stderr=OUTPUT, fine=()):
    """Give the program's status, and a message if that is a failure."""
    done = subprocess.run(argv, stdin=stdin, stdout=stdout, stderr=stderr, timeout=DEADLINE - time.monotonic())
{finish}\
    failed = done.returncode not in (0, *fine)
    return done.returncode, f"{{argv[0]}} failed with status {{done.returncode}}" if failed else None
'''
BOTTOM = """\
if __name__ == "__main__":
    try:
        main()
    except subprocess.TimeoutExpired:
        sys.exit("stopped after {seconds} seconds")
    except OSError as error:
        sys.exit(str(error))
    finally:
        if left_out := OUTPUT.seek(max(0, OUTPUT.seek(0, os.SEEK_END) - MAX_OUTPUT)):
            print("[earlier output left out]", flush=True)
        sys.stdout.buffer.write({output})
"""
HIDE = '''\
def hidden(output, is_cut):
    """The output with a name in place of each value from the environment. A cut may have left half of one."""
    values = sorted(HIDDEN.items(), key=lambda pair: -len(pair[1]))
    for name, value in values:
        if len(value) >= 4:
            output = output.replace(os.fsencode(value), f"${name}".encode())
    return output[len(os.fsencode(values[0][1])) :] if is_cut and values else output
'''
