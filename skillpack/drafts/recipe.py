"""What a skill is generated from: a plan with holes, and the parameters that fill them."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from skilllint.model.holes import FIRST_ARGUMENT, HOLE
from skillpack.drafts.plan import Plan, rewritten

WHOLE_NUMBER = re.compile("0|[1-9][0-9]{0,11}")


@dataclass(frozen=True)
class RecipeParameter:
    """Its values are `choices` if there are any, else text that fits `pattern`, else the numbers in `limits`."""

    name: str
    description: str
    example: str
    type: str = "string"  # in JSON Schema
    choices: tuple[str, ...] = ()
    pattern: str = ""
    limits: tuple[int, int] = (0, 999_999_999)
    default: str | None = None
    optional: bool = False  # it has no default, and without it its option is left out

    def typed(self, value: str) -> Any:
        """A value as JSON holds it."""
        return value if self.type == "string" else json.loads(value)

    def allows(self, value: str) -> bool:
        if self.choices or self.pattern:
            return value in self.choices if self.choices else bool(re.fullmatch(self.pattern, value))
        return bool(WHOLE_NUMBER.fullmatch(value)) and self.limits[0] <= int(value) <= self.limits[1]

    @property
    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = {"type": self.type, "description": self.description}
        if self.choices:
            schema["enum"] = [self.typed(choice) for choice in self.choices]
        elif self.type == "string":
            schema["pattern"] = self.pattern
        else:
            schema["minimum"], schema["maximum"] = self.limits
        return schema if self.default is None else {**schema, "default": self.typed(self.default)}


@dataclass(frozen=True)
class Recipe:
    plan: Plan
    parameters: tuple[RecipeParameter, ...]
    seconds: int
    together: tuple[dict[str, str], ...] = ()  # if any, the only combinations allowed of the parameters that they name

    @property
    def holes(self) -> dict[str, RecipeParameter]:
        return {hole(number): parameter for number, parameter in enumerate(self.parameters)}

    def filled(self, values: Mapping[str, str] | None = None) -> Plan:
        """The plan with these values, by the parameters' names, and examples for the rest."""
        texts = {hole: (values or {}).get(parameter.name, parameter.example) for hole, parameter in self.holes.items()}
        return rewritten(self.plan, lambda text: HOLE.sub(lambda found: texts[found[0]], text))


def hole(number: int) -> str:
    """What stands for the parameter with this number in a recipe's words."""
    return chr(ord(FIRST_ARGUMENT) + number)
