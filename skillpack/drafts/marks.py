"""A mark stands in a word for a value that is only found when the script runs.

It is a name between two private-use characters. A line that holds such a character is never read, so no log can
forge one.
"""

import re
from enum import StrEnum


class WordSource(StrEnum):
    FIXED = "w"  # one of a loop's fixed words
    MATCH = "m"  # a path that fits a loop's wildcard
    FACT = "f"  # what `date` or `hostname` prints
    OUTPUT = "o"  # what any other command prints
    ENVIRONMENT = "e"


MARK = re.compile("\ue000(?P<origin>[a-z])(?P<name>[A-Za-z0-9_]+)\ue001")


def mark(origin: WordSource, name: str) -> str:
    return f"\ue000{origin}{name}\ue001"


def names_in(text: str, *origins: WordSource) -> list[str]:
    return [found["name"] for found in MARK.finditer(text) if found["origin"] in origins]


def pieces(text: str) -> list[str]:
    """The marks, and the text between them."""
    return re.findall("\ue000[^\ue001]*\ue001|[^\ue000]+", text)


def unmarked(text: str) -> str:
    """The output that a line assigns is called `output1_NAME`, since it may set NAME more than once."""
    return MARK.sub(lambda found: "$" + re.sub(r"^output\d+_", "", found["name"]), text)
