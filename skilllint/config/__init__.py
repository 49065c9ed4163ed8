"""What the user has chosen: settings, suppressions, the baseline and the lock."""
