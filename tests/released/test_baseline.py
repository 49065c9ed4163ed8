import json

from support import run_json

import skilllint


def check(project):
    return run_json("skilllint", "check", "--baseline", "skilllint-baseline.json", cwd=project)


def test_each_entry_still_hides_its_finding_and_no_copy_of_it(project):
    entries = json.loads((project / "skilllint-baseline.json").read_bytes())["findings"]
    assert check(project)["summary"]["baselined"] == len(entries)

    script = project / "skills/untidy/scripts/lib.sh"
    script.write_text("# Moved down.\n" + script.read_text().replace("}", "  zpool clear tank\n}"))
    result = check(project)
    assert result["summary"]["baselined"] == len(entries)
    new = {(finding["rule"], finding["path"], finding["line"]) for finding in result["findings"]}
    assert ("write-in-read-tier", "skills/untidy/scripts/lib.sh", 4) in new


def test_a_suppression_comment_still_counts_for_its_owner_alone(project):
    def lines(trusted):
        findings = skilllint.check(project / "skills/stamp", trusted=trusted).findings
        return [finding.span.line for finding in findings if finding.rule == "write-in-read-tier"]

    assert (lines(trusted=True), lines(trusted=False)) == ([], [3])
