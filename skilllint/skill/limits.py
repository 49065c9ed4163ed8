"""How much of a stranger's input we read. docs/limits.md lists these; a host's own limits are in its target."""

KIB = 1024
MIB = 1024 * KIB

MAX_MANIFEST_BYTES = 4 * MIB
MAX_FILE_BYTES = 32 * MIB
MAX_SKILL_BYTES = 128 * MIB
MAX_ENTRIES = 10_000
MAX_PASSED_OVER_FOLDERS = 10_000  # looked through for skills that a search left out
BYTECODE_SECONDS = 30  # for comparing the caches of one skill with their sources

MAX_YAML_CHARACTERS = 512 * KIB
MAX_YAML_DEPTH = 64
MAX_YAML_VALUES = 50_000  # with aliases expanded


def size_text(size: int) -> str:
    """A size, exactly, so that one byte over a limit doesn't read the same as the limit."""
    for unit, name in ((MIB, "MiB"), (KIB, "KiB")):
        if size and size % unit == 0:
            return f"{size // unit} {name}"
    return f"{size:,} bytes"
