"""Runs the cases under tests/cases through the real command.

A file is named after the one rule that it judges. `=== NAME key=value` starts a skill, whose keys go under `metadata`
as `lucia.KEY` (the tier is read unless given). `--- PATH` starts a file in it. A line that ends in ` <<<` must be
reported under the rule, and no other line may be.
"""

import pytest
from support import ROOT, run_json, write_skill

CASES = ROOT / "tests" / "cases"
MARK = " <<<"


def write_case(case, folder):
    """Write one case as a skill, and return the places that are marked in it."""
    title, *sections = case.split("\n--- ")
    name, *pairs = title.split()
    settings = {"lucia.tier": "read"} | {"lucia." + key: value for key, value in (pair.split("=") for pair in pairs)}
    sources = {path: lines for path, *lines in (section.split("\n") for section in sections)}
    files = {path: "".join(line.removesuffix(MARK) + "\n" for line in lines) for path, lines in sources.items()}
    write_skill(folder, name, files, settings, body=f"\nRun `{next(iter(files))}`.\n")
    return {
        (f"{name}/{path}", number)
        for path, lines in sources.items()
        for number, line in enumerate(lines, 1)
        if line.endswith(MARK)
    }


@pytest.mark.parametrize("file", sorted(CASES.rglob("*.txt")), ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_exactly_the_marked_lines_are_reported(file, tmp_path):
    cases = ("\n" + file.read_text(encoding="utf-8")).split("\n=== ")[1:]
    marked = {place for case in cases for place in write_case(case, tmp_path)}

    findings = run_json("skilllint", "check", ".", cwd=tmp_path)["findings"]

    assert {(found["path"], found["line"]) for found in findings if found["rule"] == file.stem} == marked
    unanalysed = {"internal-error", "unparsed-script"} - {file.stem}
    assert [found for found in findings if found["rule"] in unanalysed] == []
