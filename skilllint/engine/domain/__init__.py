"""What a value may be, and what is known of the arguments on a path."""
