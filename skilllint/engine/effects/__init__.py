"""What commands and library calls do to the world, and the record of it."""
