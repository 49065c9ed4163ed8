"""Knowledge of commands and APIs, read from the data under rules/."""
