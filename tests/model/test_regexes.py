import re

import pytest

from skilllint.model.regexes import regex


def test_it_behaves_as_the_compiled_pattern_does():
    word = regex("a(b+)", re.I)
    assert (word.pattern, word.search("xABB")[1], word.sub("-", "ab ab"), word.match("x")) == (
        "a(b+)",
        "BB",
        "- -",
        None,
    )


def test_nothing_is_compiled_until_it_is_used():
    broken = regex("(")
    with pytest.raises(re.error):
        broken.search("")
