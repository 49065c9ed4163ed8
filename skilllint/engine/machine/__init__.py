"""Where the interpreter is, what it has found, and how it reads and changes variables, lists and records."""
