#!/usr/bin/env python3
import json
import os
import urllib.request

TEMPLATE = "{{ states.binary_sensor | selectattr('state', 'eq', 'on') | map(attribute='name') | list | tojson }}"


def render(template):
    request = urllib.request.Request(
        os.environ["HA_URL"].rstrip("/") + "/api/template",
        data=json.dumps({"template": template}).encode(),
        headers={"Authorization": f"Bearer {os.environ['HA_TOKEN']}", "Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request, timeout=10) as answer:
        return json.load(answer)


if __name__ == "__main__":
    print("\n".join(render(TEMPLATE)) or "Everything is closed.")
