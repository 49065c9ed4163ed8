"""Try a script as its host would run it."""
