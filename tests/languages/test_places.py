"""A call is seen wherever the syntax lets one stand. The scripts are analysed, and never run.

Each line of a file under places/ is a script, with `§` for the call and `⏎` for a line break.
"""

from pathlib import Path

import pytest
from analysing import facts_of

from skilllint import Tier

NODE = ("const fs = require('fs'), d = {};\n", "fs.unlinkSync('/srv/a')", "fs.statSync('/srv/a')")
CALLS = [
    ("py", "import os\nd = {}\n", "os.remove('/srv/a')", "os.stat('/srv/a')"),
    ("js", *NODE),
    ("ts", *NODE),
    ("cs", "using System.IO;\nvar d = new int[1];\n", 'File.Create("/srv/a")', 'File.Exists("/srv/a")'),
    ("ps1", "", "$(Remove-Item /srv/a)", "$(Get-Item /srv/a)"),
    ("sh", "", "$(touch /srv/a)", "$(ls /srv/a)"),
    ("sh", "", "`touch /srv/a`", "`ls /srv/a`"),
]


@pytest.mark.parametrize(("suffix", "start", "acting", "harmless"), CALLS)
def test_no_place_hides_a_call(suffix, start, acting, harmless):
    places = Path(__file__).with_name("places").joinpath(f"{suffix}.txt").read_text(encoding="utf-8").splitlines()

    def called_read(call):
        scripts = {place: start + place.replace("§", call).replace("⏎", "\n") + "\n" for place in places}
        return [place for place, script in scripts.items() if facts_of(f"a.{suffix}", script).tier is Tier.READ]

    assert called_read(acting) == []
    assert len(called_read(harmless)) > len(places) * 2 / 3
