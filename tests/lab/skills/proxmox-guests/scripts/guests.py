#!/usr/bin/env python3
import os
from pathlib import Path

import requests

API = "https://192.168.1.10:8006/api2/json"

password = (Path.home() / ".config/lab/pve-password").read_text().strip()
session = requests.Session()
session.verify = "/etc/lab/pve-ca.pem"
login = session.post(f"{API}/access/ticket", data={"username": os.environ["PVE_USER"], "password": password})
login.raise_for_status()
session.cookies.set("PVEAuthCookie", login.json()["data"]["ticket"])

for guest in session.get(f"{API}/cluster/resources", params={"type": "vm"}, timeout=10).json()["data"]:
    print(guest["vmid"], guest["name"], guest["status"])
