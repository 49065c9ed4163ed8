"""Dataclasses and named tuples that are quick to define. Every run defines two hundred of them.

The standard library compiles several methods for each class, and `dataclasses` imports `inspect`. That took a quarter
of the time of checking a small skill. So `dataclass`, `field`, `replace` and `NamedTuple` are here again, with the
options that we use. To a type checker they are the standard ones, and the functions of `dataclasses` take the classes.

A constructor is made when it is first called. Its code is compiled once for each shape of class, with the fields called
`_0`, `_1` and so on, and a copy gets their real names.
"""

from collections import namedtuple
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from operator import attrgetter
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, dataclass_transform

_Class = TypeVar("_Class")
_MISSING = object()


class _Field:
    def __init__(self, *, default: object = _MISSING, default_factory: Callable[[], object] | None = None) -> None:
        if type(default).__hash__ is None:
            raise ValueError(f"all instances would share {default!r}; use default_factory")
        self.default, self.default_factory = default, default_factory
        self.kw_only = False
        self.type: object = None


class _OnFirstUse:
    """An attribute of a class, which puts the real one in its place when it is first asked for."""

    def __init__(self, owner: type, name: str, make: Callable[[], object]) -> None:
        self.owner, self.name, self.make = owner, name, make

    def __get__(self, instance: object, _: type) -> object:
        made: Any = self.make()
        setattr(self.owner, self.name, made)
        return made.__get__(instance, self.owner) if hasattr(made, "__get__") else made


def _defer(owner: type, name: str, make: Callable[[], object]) -> None:
    setattr(owner, name, _OnFirstUse(owner, name, make))


def _source(positional: int, count: int, body: str = "") -> str:
    """Of a constructor. Without a body, it hands all its values to `_build`."""
    values = [f"_{number}, " for number in range(count)]
    parameters = "".join([*values[:positional], "*, " * (positional < count), *values[positional:]])
    return f"def method(_self, {parameters}): " + (body or f"return _build(_self, ({''.join(values)}))")


@cache
def _compiled(source: str) -> CodeType:
    scope: dict[str, FunctionType] = {}
    exec(source, scope)
    return scope["method"].__code__


def _method(qualified: str, source: str, names: Iterable[str], scope: dict[str, object]) -> FunctionType:
    """The function `method` in `source`, with these names for `_0`, `_1` and so on."""
    code, real = _compiled(source), {f"_{number}": name for number, name in enumerate(names)}

    def renamed(items: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(map(real.get, items, items))

    code = code.replace(
        co_name=qualified.rpartition(".")[2],
        co_qualname=qualified,
        co_varnames=renamed(code.co_varnames),
        co_names=renamed(code.co_names),
    )
    return FunctionType(code, scope)


def _trailing(names: Sequence[str], defaults: Mapping[str, object]) -> tuple[object, ...]:
    """The defaults of positional parameters. A KeyError names a field that has none, after one that has."""
    first = next((number for number, name in enumerate(names) if name in defaults), len(names))
    return tuple(defaults[name] for name in names[first:])


def _describe(instance: object, names: Iterable[str]) -> str:
    return f"{type(instance).__name__}({', '.join(f'{name}={getattr(instance, name)!r}' for name in names)})"


# Dataclasses


def _dataclass(plain: type | None = None, /, **options: bool) -> Any:
    return _with_fields(plain, **options) if plain else partial(_with_fields, **options)


def _with_fields(
    made: Any, *, frozen: bool = False, slots: bool = False, eq: bool = True, kw_only: bool = False
) -> Any:
    own: dict[str, _Field] = {}
    for name, annotation in made.__annotations__.items():
        given = vars(made).get(name, _MISSING)
        own[name] = given if isinstance(given, _Field) else _Field(default=given)
        own[name].kw_only, own[name].type = kw_only, annotation
    fields: dict[str, _Field] = getattr(made, "__record_fields__", {}) | own
    members: dict[str, object] = {
        "__record_fields__": fields,
        "__match_args__": tuple(name for name, each in fields.items() if not each.kw_only),
        "__repr__": lambda self: _describe(self, fields),
    }
    if eq:
        content = attrgetter("__class__", *fields)
        members["__eq__"] = lambda a, b: content(a) == content(b) if type(a) is type(b) else NotImplemented
        members["__hash__"] = (lambda self: hash(content(self))) if frozen else None
    if frozen:
        members["__setattr__"] = members["__delattr__"] = _refuse_change
    if slots:  # they can only be given to a new class
        kept = {name: value for name, value in vars(made).items() if name not in (*own, "__dict__", "__weakref__")}
        made = type(made)(made.__name__, made.__bases__, members | kept | {"__slots__": tuple(own)})
    else:
        for name in members.keys() - vars(made).keys():
            setattr(made, name, members[name])
    _defer(made, "__init__", lambda: _initialiser(made, fields, is_hot=slots and not frozen))
    for name in ("__dataclass_fields__", "__dataclass_params__"):
        _defer(made, name, partial(_of_standard_twin, name, fields, frozen=frozen, eq=eq))
    return made


def _initialiser(owner: type, fields: Mapping[str, _Field], is_hot: bool) -> FunctionType:
    """A class with slots is made in numbers, and gets a line for each field. The others share the code of tuples."""
    positional = [name for name, each in fields.items() if not each.kw_only]
    names = [*positional, *(name for name, each in fields.items() if each.kw_only)]
    factories: list[Any] = [fields[name].default_factory for name in names]
    post_init = getattr(owner, "__post_init__", None)

    def fill(instance: object, values: tuple[object, ...]) -> None:
        for name, factory, value in zip(names, factories, values, strict=True):
            object.__setattr__(instance, name, factory() if value is _MISSING else value)
        if post_init:
            post_init(instance)

    values = (f"_make[{n}]() if _{n} is _MISSING else _{n}" if make else f"_{n}" for n, make in enumerate(factories))
    lines = "; ".join(f"_self._{number} = {value}" for number, value in enumerate(values)) if is_hot else ""
    source = _source(len(positional), len(names), "" if post_init else lines)
    scope = {"_build": fill, "_make": factories, "_MISSING": _MISSING}
    method = _method(f"{owner.__qualname__}.__init__", source, names, scope)
    defaults = {name: f.default for name, f in fields.items() if f.default_factory or f.default is not _MISSING}
    method.__defaults__ = _trailing(positional, defaults)
    method.__kwdefaults__ = {name: default for name, default in defaults.items() if name not in positional}
    return method


def _of_standard_twin(attribute: str, fields: Mapping[str, _Field], *, frozen: bool, eq: bool) -> object:
    """What the functions of `dataclasses` look for in a class. Whoever asks has imported it already."""
    import dataclasses

    def standard(each: _Field) -> object:
        if each.default_factory:
            return dataclasses.field(default_factory=each.default_factory, kw_only=each.kw_only)
        default = dataclasses.MISSING if each.default is _MISSING else each.default
        return dataclasses.field(default=default, kw_only=each.kw_only)

    described = [(name, each.type, standard(each)) for name, each in fields.items()]
    return getattr(dataclasses.make_dataclass("Twin", described, frozen=frozen, eq=eq), attribute)


def _refuse_change(_: object, name: str, *value: object) -> NoReturn:
    from dataclasses import FrozenInstanceError

    raise FrozenInstanceError(f"cannot change field {name!r}")


def _replace(instance: Any, /, **changes: object) -> object:
    return type(instance)(**{name: getattr(instance, name) for name in instance.__record_fields__} | changes)


def field_names(described: Any) -> tuple[str, ...]:
    return tuple(described.__record_fields__)


@dataclass_transform(frozen_default=True)
def record(plain: type[_Class]) -> type[_Class]:
    """A value with slots. It is quicker to make than a frozen dataclass, since only mypy refuses to let it change."""
    made = _with_fields(plain, slots=True)
    content = attrgetter("__class__", *made.__record_fields__)
    made.__hash__ = lambda self: hash(content(self))
    result: type[_Class] = made
    return result


# Named tuples

_PLACES = [f"at{number}" for number in range(32)]
_WIDEST: Any = namedtuple("_WIDEST", _PLACES)  # type: ignore[misc]
_GETTERS = [getattr(_WIDEST, name) for name in _PLACES]  # these read any tuple, faster than a property could


class _Tuple(tuple[Any, ...]):
    __slots__ = ()
    _fields: tuple[str, ...]

    @classmethod
    def _make(cls, items: Iterable[object]) -> "_Tuple":
        return cls(*items)  # type: ignore[arg-type]

    def _replace(self, /, **changes: object) -> "_Tuple":
        changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"{type(self).__name__} has no field {', '.join(changes)}")
        return changed

    __replace__ = _replace

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        return _describe(self, self._fields)


class _TupleMaker(type):
    """Its classes come out as plain ones, since `isinstance` is slower for a class with a metaclass."""

    def __new__(cls, name: str, _: tuple[type, ...], namespace: dict[str, Any]) -> Any:
        made: Any = type(name, (_Tuple,), namespace | {"__slots__": ()})
        names = tuple(made.__annotations__)
        for attribute in ("_fields", "__match_args__"):
            setattr(made, attribute, names)
        made._field_defaults = {each: namespace[each] for each in names if each in namespace}
        for number, each in enumerate(names):
            setattr(made, each, _GETTERS[number])
        _defer(made, "__new__", lambda: _tuple_constructor(made))
        return made


def _tuple_constructor(owner: Any) -> object:
    source = _source(len(owner._fields), len(owner._fields))
    method = _method(f"{owner.__qualname__}.__new__", source, owner._fields, {"_build": tuple.__new__})
    method.__defaults__ = _trailing(owner._fields, owner._field_defaults)
    return staticmethod(method)


if TYPE_CHECKING:
    from dataclasses import dataclass as dataclass
    from dataclasses import field as field
    from dataclasses import replace as replace
    from typing import NamedTuple as NamedTuple
else:
    dataclass, field, replace = _dataclass, _Field, _replace
    NamedTuple = type.__new__(_TupleMaker, "NamedTuple", (), {})
