"""The gate and the grants in the real assistants. Only `make test-hosts` runs these."""

import os
import socket

import pytest
from live_hosts import Lab

collect_ignore_glob = [] if "SKILLLINT_HOSTS" in os.environ else ["test_*.py"]


@pytest.fixture
def lab(tmp_path):
    with open("/proc/net/route") as routes:
        is_isolated = len(routes.readlines()) <= 1 and not any(
            name.startswith("e") for _, name in socket.if_nameindex()
        )
    if not is_isolated:
        pytest.exit("these tests run only in a network namespace that has nothing but loopback", 2)
    return Lab(tmp_path)
