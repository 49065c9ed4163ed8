import pytest
from support import run_json


@pytest.mark.parametrize(("encoding", "tier"), [("utf-16", "unknown"), ("utf-16-le", "unknown"), ("utf-8", "change")])
def test_a_script_saved_as_utf_16_is_not_judged(encoding, tier, tmp_path):
    (tmp_path / "a.sh").write_text("touch /srv/a\n", encoding=encoding)

    (script,) = run_json("skilllint", "effects", "a.sh", cwd=tmp_path)["scripts"]

    assert script["tier"] == tier
    assert ("UTF-16" in str(script)) == (tier == "unknown")
