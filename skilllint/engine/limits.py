"""How far the analysis goes. Code beyond a limit is reported as not analysed; docs/limits.md lists them."""

SCRIPT_BYTES = 2 * 1024 * 1024
NESTING = 300  # levels of a syntax tree
PARSE_SECONDS = 1  # of processor time for any text, and besides that...
PARSE_SECONDS_PER_MIB = 3  # ...some twenty times what sound code takes
UNREHEARSED_PIPES = 20  # in a shell script; with more, it is first parsed in a process that can be stopped
CALL_DEPTH = 60
EMBEDDING = 8  # code inside code inside code
STEPS = 36_000  # for any entry point, which is under a second's work, or if that is more...
STEPS_PER_NODE = 1.5  # ...so many for each node of the syntax trees that it loads
PARTS_PER_STEP = 32  # of large values that it goes through
LISTENER_STEPS = 3  # for taking on a callback, before its code is followed
PATTERN_STATES = 2_000  # of a guard's pattern as it is written out; a larger one checks nothing
AUTOMATON_STATES = 600  # of a set of strings; a larger one is widened to any text
COUNTED_REPEATS = 12  # in a pattern; `{1,63}` is widened to `+`
RECURSION = 6_000  # Python frames, which the limits above keep us well below
AGAIN_STEPS = 1_500  # that an entry point may spend on following code again, and besides that...
BYTES_PER_AGAIN_STEP = 100  # ...one for so many bytes of code. After that, what still changes is opaque
PROVING_STEPS = 4_000  # more, for as long as nothing else in the script is opaque
TURNS = 200  # of one loop, recursion or callback, on the way to its fixpoint
BRACKETS = 2000  # bytes between brackets that are mended for the grammar
UNCLOSED_HEREDOCS = 100  # each costs a search to the end of the file
BRACES = 100  # that open in one word of the shell
BRACED_WORDS = 1000  # that such a word may turn into
REPAIRS = 8  # rounds of parsing again, with more of what the grammar misreads masked

# Beyond these, nothing is left out: the value is widened to one that covers more.
OPTIONS = 64  # that one value may be; the rest become unknown text, or a lost object
GROWTH = 2  # times that a loop may lengthen a text before its end becomes unknown
RISES = 10  # times that a loop may give a variable new text before it may be any text
MAPPED_WORDS = 24  # in a list that keeps its order through `map`
PARTS = 3  # of one argument that a computed value keeps apart; with more, it stands for the whole argument
LINEAGE = 12  # steps from an argument; after that, a part stands for the one that it was cut from
GUARDED_PARTS = 12  # in a value for a guard to be carried into it; in a larger one, its arguments are unchecked
JOINED_ITEMS = 48  # in a list with optional parts that is made into one text; a longer one gives unknown text
ARMS = 8  # that leave a variable alone, and whose guards are carried into it; with more, none are
THROWS = 6  # paths to one handler that are kept apart
VERSIONS = 4  # of a list that are joined as they are; with more, the order of what differs is forgotten
SPELLINGS = 24  # of one text or command line; with more, one is kept for each word, and the rest become unknown
TEXT_DEPTH = 24  # branches that have added to one text; after that, it is unknown
LINE = 400  # characters in a text with many spellings; a longer one is a report, and may be unknown
TEXT = 200_000  # characters; the end of a longer text is unknown
RERUN_STEPS = 700  # spent on a script that is started again and again; then its arguments are unknown
RERUN_SETTINGS = 2  # runs of such a script; after that, so are the variables that differ between its starts
RERUN_CHARACTERS = 4000  # a longer entry point that another starts brings its facts for any arguments
PATH = 1000  # characters; a longer text names no file
CHAIN = 6  # steps in a chain of calls; a longer one keeps its start and its end
SPLIT = 2000  # characters; the parts of a longer text are unknown
TRIMMED = 500  # characters; what a pattern leaves of a longer text is unknown
BODY_FIELDS = 8  # of a request's body that are spelt out; the rest are unknown
OBJECTS = 4  # of a list that a library may hand back as they are; the rest have escaped

# These only decide what is worth the time.
SHELVED = 8  # functions that a loaded file defines in a row; fewer are made at once
SUMMARY_BYTES = 120  # a shorter function is followed again sooner than it is looked up
SUMMARY_STEPS = 10
SUMMARY_BOXES = 12  # lists and records in a call's arguments that are compared by their contents
SUMMARIES = 4  # kept for one function and one set of arguments


class LimitError(Exception):
    """The message completes "not analysed: ..."."""
