#!/usr/bin/env python3
"""Show which containers are in trouble, or the evidence about one of them."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--container", default="")
    parser.add_argument("--lines", type=int, default=60)
    return {**vars(parser.parse_args()), **json.loads(os.environ.get("LUCIA_SKILL_ARGS") or "{}")}


def docker(*words):
    try:
        done = subprocess.run(["docker", *words], capture_output=True, text=True, errors="replace", timeout=25)
    except (OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"docker didn't answer: {error}")
    if done.returncode:
        sys.exit(f"docker failed: {done.stderr.strip()}")
    return done


def is_well(row):
    if row["State"] == "exited":
        return row["Status"].startswith("Exited (0)")
    return row["State"] == "running" and "unhealthy" not in row["Status"]


def overview():
    rows = [json.loads(line) for line in docker("ps", "--all", "--format", "{{json .}}").stdout.splitlines()]
    print(f"{sum(not is_well(row) for row in rows)} of {len(rows)} containers need attention")
    for row in sorted(rows, key=is_well):
        print(f"{'ok' if is_well(row) else '!!'} {row['Names']}: {row['Status']} ({row['Image']})")


def fullness(folder):
    try:
        usage = shutil.disk_usage(folder)
    except OSError as error:
        return error.strerror
    return f"{100 - 100 * usage.free // max(usage.total, 1)}% full"


def examine(container, lines):
    details = json.loads(docker("container", "inspect", container).stdout)[0]
    state, network = details["State"], details["NetworkSettings"]
    print(f"image: {details['Config']['Image']}")
    print(f"state: {state['Status']}, started {state['StartedAt']}, {details['RestartCount']} restarts")
    if state["Status"] != "running":
        print(f"exit code: {state['ExitCode']} {state['Error']}".rstrip())
    if state["OOMKilled"]:
        print("killed for lack of memory")
    if state.get("Health"):
        print(f"health: {state['Health']['Status']}")
        for probe in (state["Health"]["Log"] or [])[-3:]:
            print(f"  exit {probe['ExitCode']}: {probe['Output'].strip()[:300]}")
    print(f"networks: {', '.join(network['Networks'] or ['none'])}")
    for port, bindings in (network["Ports"] or {}).items():
        for binding in bindings or []:
            print(f"port: {binding['HostIp']}:{binding['HostPort']} -> {port}")
    for mount in details["Mounts"]:
        print(f"mount: {mount['Source']} -> {mount['Destination']} ({fullness(mount['Source'])})")
    log = docker("logs", "--timestamps", "--tail", str(lines), container)
    print(f"last {lines} log lines:")
    # The timestamps put the container's two streams back in order.
    for line in sorted(log.stdout.splitlines() + log.stderr.splitlines()):
        print(f"  {line[:500]}")


def main():
    arguments = read_arguments()
    container, lines = str(arguments["container"]), str(arguments["lines"])
    if not container:
        overview()
        return
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,127}", container):
        sys.exit("container must be a container's name")
    if not re.fullmatch(r"[0-9]{1,3}", lines) or not 1 <= int(lines) <= 500:
        sys.exit("lines must be a whole number from 1 to 500")
    examine(container, int(lines))


if __name__ == "__main__":
    main()
