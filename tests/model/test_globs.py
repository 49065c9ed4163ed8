import fnmatch
import glob

from hypothesis import example, given, settings
from hypothesis import strategies as st

from skilllint.model.globs import Globs, escape, fnmatchcase


@settings(max_examples=1000, deadline=None)
@given(st.text("ab/[]*\n", max_size=6), st.text("ab/*?[]!", max_size=6))
@example("aba", "ab*ba")
@example("abba", "a*b*b*a")
@example("ab", "[ab]b")
@example("a[", "a[")
def test_a_pattern_fits_what_the_standard_library_says(name, pattern):
    assert fnmatchcase(name, pattern) == fnmatch.fnmatchcase(name, pattern)


@given(st.text("a/*?[]!", max_size=6))
def test_escaped_text_fits_itself(text):
    assert escape(text) == glob.escape(text)
    assert fnmatchcase(text, escape(text))


@settings(max_examples=500, deadline=None)
@given(st.text("ab/[", max_size=4), st.lists(st.text("ab/*?[]!", max_size=4), max_size=3))
@example("ab", ["b", "a*"])
@example("ab", ["a", "b*"])
def test_a_name_is_among_globs_if_it_fits_one(name, patterns):
    assert (name in Globs(patterns)) == any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)
