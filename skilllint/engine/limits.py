"""How far the analysis goes. Code beyond a limit is reported as not analysed; docs/limits.md lists them."""

SCRIPT_BYTES = 2 * 1024 * 1024
NESTING = 300  # levels of a syntax tree
PARSE_SECONDS = 1  # of processor time for any text, and besides that...
PARSE_SECONDS_PER_MIB = 3  # ...some twenty times what sound code takes
CALL_DEPTH = 60
EMBEDDING = 8  # code inside code inside code
STEPS = 50_000  # for any entry point, and besides that...
STEPS_PER_BYTE = 2  # ...for each byte of code that it loads
PATTERN_STATES = 2_000  # of a guard's pattern as it is written out; a larger one checks nothing
AUTOMATON_STATES = 600  # of a set of strings; a larger one is widened to any text
COUNTED_REPEATS = 12  # in a pattern; `{1,63}` is widened to `+`
RECURSION = 6_000  # Python frames, which the limits above keep us well below


class LimitError(Exception):
    """The message completes "not analysed: ..."."""
