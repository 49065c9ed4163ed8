#!/usr/bin/env python3
"""Compare the image of each running container with what its tag names in the registry."""

import argparse
import json
import os
import re
import subprocess
import sys


class DockerError(Exception):
    pass


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", default="")
    return {**vars(parser.parse_args()), **json.loads(os.environ.get("LUCIA_SKILL_ARGS") or "{}")}


def docker(*words):
    try:
        done = subprocess.run(["docker", *words], capture_output=True, text=True, errors="replace", timeout=20)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise DockerError(error) from error
    if done.returncode:
        raise DockerError(done.stderr.strip().partition("\n")[0])
    return done.stdout


def running_containers(project):
    if not project:
        ids = docker("ps", "--quiet").split()
    elif re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", project):
        ids = docker("ps", "--quiet", "--filter", f"label=com.docker.compose.project={project}").split()
    else:
        sys.exit("project must be the name of a Compose project")
    return json.loads(docker("container", "inspect", "--", *ids)) if ids else []


def judge(tag, image_id):
    if "@" in tag:
        return "pinned", ""
    try:
        # Ask by id: after a pull with no restart, the tag already names an image that isn't the one running.
        running = json.loads(docker("image", "inspect", image_id))[0]["RepoDigests"]
        if not running:
            return "local", ""
        latest = json.loads(docker("buildx", "imagetools", "inspect", "--format", "{{json .Manifest}}", tag))["digest"]
    except DockerError as error:
        return "unknown", str(error)
    if any(digest.endswith(f"@{latest}") for digest in running):
        return "current", ""
    return "update", f"running {running[0]}"


def main():
    try:
        containers = running_containers(str(read_arguments()["project"]))
    except DockerError as error:
        sys.exit(f"docker failed: {error}")
    users = {}
    for container in containers:
        users.setdefault((container["Config"]["Image"], container["Image"]), []).append(container["Name"].lstrip("/"))
    print(f"{len(containers)} running containers use {len(users)} images")
    for (tag, image_id), names in sorted(users.items()):
        verdict, detail = judge(tag, image_id)
        print(f"{verdict}: {tag} ({', '.join(names)}) {detail}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
