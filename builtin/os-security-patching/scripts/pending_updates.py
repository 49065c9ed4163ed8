#!/usr/bin/env python3
"""List the updates that are waiting, from the package lists that this machine already has."""

import argparse
import glob
import json
import os
import re
import shutil
import subprocess
import sys
import time

INTERRUPTIONS = {
    r"linux-image.*|(proxmox|pve)-kernel.*|kernel(-core)?|libc6|glibc|systemd|dbus|.*microcode.*": "needs a reboot",
    r"docker-ce|docker\.io|containerd(\.io)?|moby-engine": "may restart containers",
    r"openssl(-libs)?|libssl.*": "restart the services that use it",
}
APT_INSTALL = re.compile(r"^Inst (\S+) (?:\[\S+\] )?\((\S+) (.*)\)", re.MULTILINE)
# dnf moves the rest of a row to the next line after a long name.
DNF_UPDATE = re.compile(r"^(\S+)\.\w+\s+(\d\S*-\S+)\s+\S+ *$", re.MULTILINE)


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scope", default="security")
    return {**vars(parser.parse_args()), **json.loads(os.environ.get("LUCIA_SKILL_ARGS") or "{}")}


def output_of(command, good=(0,)):
    english = {**os.environ, "LC_ALL": "C"}
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=50, env=english)
    except (OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"{command[0]} didn't answer: {error}")
    if done.returncode not in good:
        sys.exit(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout


def show_age(pattern):
    # The change time is that of the download; the modification time is the mirror's.
    times = [os.path.getctime(path) for path in glob.glob(pattern)]
    age = f"{(time.time() - max(times)) / 86400:.0f} days old" if times else "of unknown age"
    print(f"package lists: {age}")


def apt_updates(security_only):
    show_age("/var/lib/apt/lists/*Release")
    plan = output_of(["apt-get", "--simulate", "dist-upgrade"])
    for package in re.findall(r"^Remv (\S+)", plan, re.MULTILINE):
        print(f"a full upgrade would remove {package}")
    if os.path.exists("/run/reboot-required"):
        print("a reboot is already due")
    return [
        (package, version)
        for package, version, archives in APT_INSTALL.findall(plan)
        if not security_only or "security" in archives.lower()
    ]


def dnf_updates(security_only):
    show_age("/var/cache/*dnf*/*/repodata/repomd.xml")
    only = ["--security"] if security_only else []
    listing = output_of(["dnf", "--cacheonly", "--quiet", "check-update", *only], good=(0, 100))
    return DNF_UPDATE.findall(listing.partition("Obsoleting")[0])


def main():
    scope = read_arguments()["scope"]
    if scope not in ("security", "all"):
        sys.exit("scope must be security or all")
    if shutil.which("apt-get"):
        updates = apt_updates(scope == "security")
    elif shutil.which("dnf"):
        updates = dnf_updates(scope == "security")
    else:
        sys.exit("this machine has neither apt-get nor dnf")
    print(f"{len(updates)} updates waiting (scope: {scope})")
    for package, version in sorted(updates):
        notes = [f" ({note})" for pattern, note in INTERRUPTIONS.items() if re.fullmatch(pattern, package)]
        print(f"  {package} {version}{''.join(notes)}")


if __name__ == "__main__":
    main()
