import re
import sys
import threading
from importlib import import_module

import pytest

from skilllint.model.regexes import import_with_deferred_patterns


@pytest.fixture
def library(tmp_path, monkeypatch):
    (tmp_path / "patterned.py").write_text('import re\nWORD = re.compile("a+", flags=re.I)\n')
    monkeypatch.syspath_prepend(tmp_path)
    yield "patterned"
    sys.modules.pop("patterned", None)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_librarys_patterns_wait_unless_another_thread_runs(library, threads, monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: threads)
    import_with_deferred_patterns(library)
    word = import_module(library).WORD
    assert isinstance(word, re.Pattern) == (threads > 1)
    assert word.findall("Aa b a") == ["Aa", "a"]
    assert isinstance(re.compile("b"), re.Pattern)


def test_a_failed_import_leaves_re_as_it_was():
    with pytest.raises(ImportError):
        import_with_deferred_patterns("no_such_library")
    assert isinstance(re.compile("b"), re.Pattern)
