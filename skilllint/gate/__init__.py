"""Stop a skill's script at an assistant's pre-tool hook, if the skill has errors or is not the one approved."""
