#!/usr/bin/env python3
from pathlib import Path

Path("/srv/mirror/note").write_text("copied")
