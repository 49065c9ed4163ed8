"""What `skilllint init` works out: the hosts that a repository is for, and its pre-commit hooks."""
