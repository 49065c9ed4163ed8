"""PowerShell: its lowering, its streams and parameters, and its cmdlets."""
