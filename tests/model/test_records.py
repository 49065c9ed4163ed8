import copy
import dataclasses
import inspect
import pickle
import typing
from dataclasses import replace

import pytest

import skilllint
from skilllint.engine.domain.pattern_syntax import Either, Sequence, Start
from skilllint.model import records
from skilllint.model.findings import Span


def test_a_record_is_a_value_of_its_own_class():
    assert Sequence((Start(),)) == Sequence((Start(False),)) != Sequence((Start(True),))
    assert len({Sequence(()), Sequence(()), Either(())}) == 2
    assert repr(replace(Start(), of_line=True)) == "Start(of_line=True)"
    assert pickle.loads(pickle.dumps(Start(True))) == Start(True)


def classes(dataclass, field, base):
    """The same definitions, for our tools and for the standard ones."""

    @dataclass(frozen=True)
    class Patch:
        path: str
        edits: tuple = ()
        notes: list = field(default_factory=list)

    @dataclass(frozen=True, kw_only=True)
    class Fix(Patch):
        title: str
        safe: bool = True

    @dataclass(slots=True, eq=False)
    class Frame:
        depth: int
        jumps: dict = field(default_factory=dict)

    @dataclass
    class Counter:
        count: int = 0

        def __post_init__(self):
            self.count += 1

    class Span(base):
        path: str
        line: int = 1

        @property
        def next(self):
            return self._replace(line=self.line + 1)

    class Nothing(base):
        pass

    return locals()


def outcome(expression, scope):
    try:
        value = eval(expression, {"copy": copy, "dataclasses": dataclasses, "inspect": inspect, **scope})
    except (AttributeError, TypeError) as error:
        return type(error)
    return repr(value).replace("classes.<locals>.", "")


@pytest.mark.parametrize(
    "expression",
    [
        "Patch('a'), Patch('a', (1,), notes=[2]), Fix('a', title='t'), Frame(1), Counter(), Span('a'), Nothing()",
        "Patch()",
        "Patch('a', colour=1)",
        "Fix('a', (), [], 't')",
        "Fix('a')",
        "Patch('a') == Patch('a'), Patch('a') == Patch('b'), Patch('a') == Fix('a', title=''), Frame(1) == Frame(1)",
        "Patch('a').notes is Patch('a').notes",
        "len({Patch('a', notes=()), Patch('a', notes=()), Frame(1), Frame(1)})",
        "hash(Counter())",
        "setattr(Patch('a'), 'path', 'b')",
        "delattr(Fix('a', title=''), 'title')",
        "setattr(Frame(1), 'depth', 2)",
        "setattr(Frame(1), 'colour', 2)",
        "replace(Fix('a', title='t'), path='b', safe=False)",
        "replace(Patch('a'), colour=1)",
        "dataclasses.asdict(Fix('a', (Span('a'),), title='t')), dataclasses.replace(Frame(1), depth=2)",
        "[(each.name, each.type, each.kw_only) for each in dataclasses.fields(Fix)], dataclasses.is_dataclass(Span)",
        "dataclasses.make_dataclass('Own', [('own', int, 0)], bases=(Patch,), frozen=True)('a')",
        "list(inspect.signature(Fix).parameters), list(inspect.signature(Span).parameters)",
        "Fix.__match_args__, Span.__match_args__, Span._fields, Span._field_defaults",
        "copy.deepcopy([Fix('a', title='t'), Frame(1), Span('a', 2)])",
        "Span(line=2, path='a').next, Span._make('ab')._asdict(), Span('a') == ('a', 1), type(Span)",
        "Span()",
        "Span._make('abc')",
        "setattr(Span('a'), 'line', 2)",
        "setattr(Span('a'), 'colour', 2)",
    ],
)
def test_ours_behave_as_the_standard_ones(expression):
    ours = classes(records.dataclass, records.field, records.NamedTuple) | {"replace": records.replace}
    standard = classes(dataclasses.dataclass, dataclasses.field, typing.NamedTuple) | {"replace": replace}
    assert outcome(expression, ours) == outcome(expression, standard)


def test_mistakes_are_refused():
    with pytest.raises(ValueError, match="default_factory"):
        records.field(default=[])
    with pytest.raises(TypeError, match="colour"):
        Span("a")._replace(colour=1)


@pytest.mark.parametrize("name", ["Bundle", "Facts", "Finding", "Report", "ScriptFacts", "Skill"])
def test_the_public_types_are_frozen_dataclasses(name):
    assert dataclasses.fields(getattr(skilllint, name))
    assert getattr(skilllint, name).__dataclass_params__.frozen


def test_a_finding_survives_pickling():
    finding = skilllint.Finding("rule", skilllint.Severity.NOTE, Span("a", 2), "message")
    assert pickle.loads(pickle.dumps(finding)) == finding
