import pytest
from checking import findings, lines
from support import write_files

GOOD = """\
skills:
  - name: pool_status
    description: Shows a pool.
    command: zpool status {pool}
    parameters:
      - name: pool
        type: string
        required: true
        default: tank
        enum: [tank, backup]
  - name: containers
    command: docker ps --format '{{.Names}}'
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", []),
        ("required: true", "required: false", []),
        ("\n", "\r\n", []),
        ("containers", "pool_status", ["duplicate-name error 11"]),
        ("containers", "read_file", ["duplicate-name error 11"]),
        ("name: containers", "description: x", ["invalid-name error 11"]),
        ("command: docker", "comand: docker", ["invalid-header error 11", "unknown-key warning 12"]),
        ("Shows a pool.", "Shows: a pool", ["invalid-header error 3"]),
        ("required: true", "required: 'no'", ["invalid-header error 8"]),
        ("type: string", "type: text", ["invalid-header error 7"]),
        ("{pool}", "{name}", ["undeclared-parameter error 4", "unused-parameter warning 6"]),
        ("docker ps", "echo ${HOME}; docker ps", ["undeclared-parameter error 12"]),
        ("default: tank", "default: 1", ["invalid-default error 9"]),
        ("default: tank", "default: rpool", ["invalid-default error 9"]),
        ("backup]", "off]", ["invalid-header warning 10"]),
        ("enum: [tank, backup]", "description: x", ["unquoted-argument error 4"]),
        ("zpool status", "zpool destroy", ["missing-confirmation error 4"]),
        ("zpool status {pool}", "|\n      uptime\n      zpool destroy {pool}", ["missing-confirmation error 6"]),
        ("zpool status {pool}", "zpool destroy {pool}\n    requires_confirmation: true", []),
    ],
)
def test_findings_sit_on_the_yamls_own_lines(tmp_path, old, new, expected):
    write_files(tmp_path, {"a.yaml": GOOD.replace(old, new)})
    assert lines(findings(tmp_path / "a.yaml")) == expected


@pytest.mark.parametrize(
    "text", ["skills:\n  a:\n    command: ls\n", "skills: [ls]\n", "skills: [{name: a, command: {a}}]"]
)
def test_a_file_of_the_wrong_shape(tmp_path, text):
    assert lines(findings(write_files(tmp_path, {"a.yaml": text}) / "a.yaml")) == ["invalid-header error 1"]
