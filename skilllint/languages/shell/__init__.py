"""The shell: bash, and what sh, zsh and ksh share with it."""
