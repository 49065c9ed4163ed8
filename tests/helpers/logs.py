"""Writing and reading assistants' logs."""

import json
from pathlib import Path

from skillpack.transcripts.chats import find_logs, read_chats

SAMPLES = Path(__file__).parents[1] / "skillpack/transcripts/samples"


def read(*paths):
    return read_chats(find_logs(paths))


def write_rows(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
