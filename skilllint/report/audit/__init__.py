"""What skills can do, in each output format."""
