"""Text with holes.

A string that a script builds is held as a plain `str` in which each part that we don't know is one private-use
character, a *hole*. So `--output=$1` can be joined, sliced, matched and parsed again like any other text, and the hole
keeps its identity throughout. The engine remembers which argument a hole stands for.
"""

import re

from skilllint.model.regexes import regex

UNKNOWN = "\U000f0000"
NUMBER = "\U000f0001"
SCRATCH = "\U000f0002"  # a path from mktemp or tempfile
SKILL_ROOT = "\U000f0003"
ENVIRONMENT = "\U000f0004"  # set by whoever runs the host, not by the model
REMOTE = "\U000f0005"  # downloaded
DECODED = "\U000f0006"
INERT = "\U000f0007"  # computed, but quoted for the shell
UNKNOWN_WORDS = "\U000f0008"  # any number of words, as from "$@"; the hole that they come from follows it
CHECKED = "\U000f0009"  # a word that the script vouches for, such as an entry of a list that it computed
FILE_NAME = "\U000f000e"  # unknown, but the name of a file, so it leads out of no folder
TEMP_FOLDER = "\U000f000f"  # the system's folder for temporary files
# Three ranges follow, and each holds a hole for each name. They adjoin, because a service's key is in two classes.
FIRST_VARIABLE = "\U000f0100"  # as ENVIRONMENT, where we know which variable it is
FIRST_KEY = "\U000f2000"  # a variable that holds a well-known service's key
FIRST_STORE = "\U000f2400"  # what a credential store holds
FIRST_ARGUMENT = "\U000f3000"

_VARIABLES = f"{ENVIRONMENT}{FIRST_VARIABLE}-{chr(ord(FIRST_STORE) - 1)}"
_SECRETS = f"{FIRST_KEY}-{chr(ord(FIRST_ARGUMENT) - 1)}"

HOLE = re.compile("[\U000f0000-\U0010ffff]")
ARGUMENT = re.compile(f"[{FIRST_ARGUMENT}-\U0010ffff]")
VARIABLE = re.compile(f"[{_VARIABLES}]")  # any of the environment's, with a name or without
SECRET = re.compile(f"[{_SECRETS}]")
TAINT = re.compile(f"[{REMOTE}{DECODED}{FIRST_KEY}-\U0010ffff]")  # what a computed value inherits
ANY_PATH = re.compile(f"[{UNKNOWN}{_VARIABLES}{REMOTE}{DECODED}]")  # could hold `../`, but is no argument
UNTRUSTED = re.compile(f"[{UNKNOWN}{FILE_NAME}{_VARIABLES}{_SECRETS}{REMOTE}{DECODED}]")  # could be code, likewise
_HIDDEN = regex(rf"(?:{SCRATCH}(?:/(?:tmp|fd)\d+)+|{HOLE.pattern}|…)+")  # with our own names for scratch files


def is_known(text: str) -> bool:
    return text.isascii() or not HOLE.search(text)


def without_holes(text: str) -> str:
    """Text from outside, with any character that would pass for a hole replaced."""
    return text if text.isascii() else HOLE.sub("\ufffd", text)


def shown(text: str) -> str:
    """The text as a message gives it."""
    return text if text.isascii() else _HIDDEN.sub("…", text.replace(SKILL_ROOT + "/", ""))
