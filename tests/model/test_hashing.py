import hashlib
import sys

import pytest
from support import run


@pytest.mark.parametrize(("size", "loads_openssl"), [(0, False), (1000, False), (1_000_000, True)])
def test_either_module_gives_the_same_hash(size, loads_openssl):
    code = f"from skilllint.model.hashing import *; print(sha256(b'a', b'b' * {size}), 'hashlib' in sys.modules)"
    expected = hashlib.sha256(b"a" + b"b" * size).hexdigest()
    assert run(sys.executable, "-c", code).stdout.split() == [expected, str(loads_openssl)]
