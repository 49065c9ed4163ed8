"""Assistants' logs, read into the shell calls that went wrong. `chats.READERS` lists the formats."""
