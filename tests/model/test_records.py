import pickle
from dataclasses import replace

from skilllint.engine.domain.pattern_syntax import Either, Sequence, Start


def test_a_record_is_a_value_of_its_own_class():
    assert Sequence((Start(),)) == Sequence((Start(False),)) != Sequence((Start(True),))
    assert len({Sequence(()), Sequence(()), Either(())}) == 2
    assert repr(replace(Start(), of_line=True)) == "Start(of_line=True)"
    assert pickle.loads(pickle.dumps(Start(True))) == Start(True)
