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
TURNS = 200  # of one loop, recursion or callback, on the way to its fixpoint

# Beyond these, nothing is left out: the value is widened to one that covers more.
OPTIONS = 64  # that one value may be; the rest become unknown text, or a lost object
GROWTH = 2  # times that a loop may lengthen a text before its end becomes unknown
RISES = 10  # times that a loop may give a variable new text before it may be any text
MAPPED_WORDS = 24  # in a list that keeps its order through `map`
PARTS = 3  # of one argument that a computed value keeps apart; with more, it stands for the whole argument
LINEAGE = 12  # steps from an argument; after that, a part stands for the one that it was cut from
VERSIONS = 4  # of a list that are joined as they are; with more, the order of what differs is forgotten

# These only decide what is worth the time.
SUMMARY_BYTES = 120  # a shorter function is followed again sooner than it is looked up
SUMMARY_STEPS = 10
SUMMARY_BOXES = 12  # lists and records in a call's arguments that are compared by their contents
SUMMARIES = 4  # kept for one function and one set of arguments


class LimitError(Exception):
    """The message completes "not analysed: ..."."""
