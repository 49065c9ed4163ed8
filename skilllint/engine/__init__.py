"""Works out what a script does without running it. It knows no language and no host; see docs/architecture.md."""
