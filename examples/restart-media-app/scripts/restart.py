#!/usr/bin/env python3
"""Restart one of the media containers."""

import json
import os
import subprocess
import sys

APPS = ("jellyfin", "sonarr", "radarr")

app = json.loads(os.environ["LUCIA_SKILL_ARGS"]).get("app")
if app not in APPS:
    sys.exit(f"app must be one of {', '.join(APPS)}")
sys.exit(subprocess.run(["docker", "restart", app], timeout=120).returncode)
