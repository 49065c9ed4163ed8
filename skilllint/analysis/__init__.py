"""Work out what scripts do, without running them."""
