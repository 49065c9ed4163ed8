import re

import pytest

from skilllint.catalogue.operands import operands

HOSTILE = ["", "-rf", "--help", "a;b", "a\nb", "a'b", "$(id)", "a`id`", "../a", "/dev/../etc/shadow", "a" * 300]


@pytest.mark.parametrize("operand", operands().values(), ids=operands())
def test_a_kind_admits_its_example_and_nothing_hostile(operand):
    assert operand.description.endswith(".")
    if operand.pattern:
        assert re.fullmatch(operand.pattern, operand.example)
        assert [value for value in HOSTILE if re.fullmatch(operand.pattern, value)] == []
    elif operand.maximum:
        assert 0 <= operand.minimum <= int(operand.example) <= operand.maximum
