#!/usr/bin/env python3
"""Print a Compose file for a new app, on a port that nothing else uses."""

import argparse
import json
import os
import re
import subprocess
import sys

SERVICE = """\
name: {name}
services:
  {name}:
    image: "{image}"
    restart: unless-stopped
    ports:
      - "{address}:{published}:{port}"
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local
"""
VOLUME = """\
    volumes:
      - data:{data}
volumes:
  data:
"""
ADDRESSES = {"host": "127.0.0.1", "lan": "0.0.0.0"}


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--name", default="")
    parser.add_argument("--image", default="")
    parser.add_argument("--port", default="")
    parser.add_argument("--data", default="")
    parser.add_argument("--reach", default="host")
    return {**vars(parser.parse_args()), **json.loads(os.environ.get("LUCIA_SKILL_ARGS") or "{}")}


def checked(value, pattern, problem):
    text = str(value)
    if not re.fullmatch(pattern, text):
        sys.exit(problem)
    return text


def output_of(command, stdin=""):
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, errors="replace", timeout=15)
    except (OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"{command[0]} didn't answer: {error}")
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout


def taken_ports():
    """Ports with a listener, and those that Docker forwards without one."""
    listening = output_of(["ss", "--no-header", "--listening", "--tcp", "--numeric"])
    taken = {int(line.split()[3].rpartition(":")[2]) for line in listening.splitlines()}
    published = output_of(["docker", "ps", "--format", "{{.Ports}}"])
    for first, last in re.findall(r":(\d+)(?:-(\d+))?->", published):
        taken.update(range(int(first), int(last or first) + 1))
    return taken


def free_port(port):
    # The low ports are left to the proxy.
    candidates = set(range(port if port >= 1024 else 8000 + port, 65536)) - taken_ports()
    if not candidates:
        sys.exit(f"no port from {port} upwards is free")
    return min(candidates)


def main():
    arguments = read_arguments()
    name = checked(arguments["name"], r"[a-z][a-z0-9-]{0,39}", "name must be lower-case letters, digits and hyphens")
    image = checked(arguments["image"], r"[a-z0-9][A-Za-z0-9_./:@-]{0,254}", "image must name a container image")
    port = int(checked(arguments["port"], r"[1-9][0-9]{0,4}", "port must be a number from 1 to 65535"))
    data = checked(arguments["data"], r"(/[A-Za-z0-9_./-]{1,200})?", "data must be an absolute path")
    reach = checked(arguments["reach"], r"host|lan", "reach must be host or lan")
    if port > 65535:
        sys.exit("port must be a number from 1 to 65535")
    if image.rpartition("/")[2].partition(":")[2] in ("", "latest"):
        sys.exit("image must have a version tag, so that it changes only when you decide")
    if name in output_of(["docker", "compose", "ls", "--all", "--quiet"]).split():
        sys.exit(f"a Compose project named {name} already exists")

    text = SERVICE.format(name=name, image=image, address=ADDRESSES[reach], published=free_port(port), port=port)
    if data:
        text += VOLUME.format(data=data)
    output_of(["docker", "compose", "--file", "-", "config", "--quiet"], stdin=text)
    print(text, end="")


if __name__ == "__main__":
    main()
