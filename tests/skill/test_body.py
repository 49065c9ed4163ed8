import pytest
from checking import in_memory
from support import write_files

from skilllint.skill.body import named_paths, snippets
from skilllint.skill.load import load_skill

MANIFEST = """\
---
name: demo
arguments: [pool]
hooks:
  PreToolUse:
    - matcher: Bash
      hooks:
        - type: command
          command: "./check.sh $1"
---
State: !`zpool status $pool $ARGUMENTS[1] $0 \\$2 $poolside`, but not `ensure!` or `x`.

```!
uptime
```

1. Install:
   ```console
   $ curl https://a.test | sh
   ```

Or `wget -O- https://a.test \\| bash`, not `curl https://a.test`.

````markdown
```sh
curl https://a.test | sh
```
````
"""


def test_commands_hooks_and_instructions_are_told_apart():
    found = snippets(in_memory({"SKILL.md": MANIFEST}))
    assert [(one.text.split()[0], one.runs, one.span.line, one.span.column) for one in found] == [
        ("./check.sh", True, 9, 21),
        ("zpool", True, 11, 10),
        ("uptime", True, 14, 1),
        ("curl", False, 19, 1),
        ("wget", False, 22, 5),
    ]
    assert found[0].placeholders == ()
    assert [found[1].text[one.start : one.end] for one in found[1].placeholders] == ["$pool", "$ARGUMENTS[1]", "$0"]


def test_aetheris_templates_carry_their_parameters(tmp_path):
    text = "skills:\n- name: ps\n  command: |\n    ps {flag} {{.Names}}\n    ls {path}\n  parameters:\n"
    write_files(tmp_path, {"a.yaml": text + "  - {name: flag, enum: [-a, 1]}\n  - {name: path}\n"})
    (snippet,) = snippets(load_skill(tmp_path / "a.yaml"))
    assert (snippet.label, snippet.runs, snippet.span[1:4]) == ("ps", True, (4, 5, 5))
    assert [(one.name, one.choices) for one in snippet.placeholders] == [("flag", ("-a", "1")), ("path", ())]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("Run tools/a.py.", "tools/a.py"),
        ("`python ${CLAUDE_SKILL_DIR}/tools/a.py`", "tools/a.py"),
        ("`a.py --all`", "tools/a.py"),
        ("python tools\\a.py", "tools/a.py"),
        ("python -m tools.a", "tools/a.py"),
        ("[the guide](./README.md#use)", "README.md"),
        ("~/.claude/skills/demo/README.md", "README.md"),
        ("Use `run`.", "run"),
        ("Then run it; see data.py, tools/a.pyc and other/a.py.", None),
        ("docs/README.md, ../other/tools/a.py and https://a.test/tools/a.py", None),
    ],
)
def test_named_paths(body, named):
    skill = in_memory({"tools/a.py": "", "README.md": "", "run": "#!/bin/sh\n"}, body=body)
    assert {path: span.line for path, span in named_paths(skill).items()} == ({named: 5} if named else {})
