"""The files by which a skill, a plugin and a configuration are found."""

MANIFEST = "SKILL.md"
PLUGIN_MANIFEST = ".claude-plugin/plugin.json"
CONFIG_NAMES = (".skilllint.toml", "skilllint.toml", "pyproject.toml")  # the first one in a folder wins
