"""The arguments of a run, as `--args` gives them."""

import json

from skilllint.hosts.launch import Arguments
from skilllint.model.errors import SkillError


def read_arguments(text: str) -> Arguments:
    try:
        arguments = json.loads(text)
        json.dumps(arguments, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise SkillError(f"--args is not JSON: {error}") from error
    if not isinstance(arguments, dict):
        raise SkillError('--args must be a JSON object, such as \'{"pool": "tank"}\'')
    return arguments
