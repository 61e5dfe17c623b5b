"""Records: one annotated class gives both a numpy layout and the type that mypy checks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Any, Protocol, TypeVar, cast, get_args, get_type_hints

import numpy as np

from simulator.errors import FRACTION

T = TypeVar("T")
R = TypeVar("R", bound="Record")

MAX_BYTES = 2_000_000  # a fork keeps a few states on the stack, which has 8 MB on Linux
ROUNDING = 1e-9  # 0.1 * 3 * 10 is a hair above 3, and counts as whole
IN_USE = " in use"  # after an array's name, it names a field that says how long the array counts as

_SCALARS: dict[object, type] = {int: np.int64, float: np.float64, bool: np.bool_}
_CACHE_LINE = 64  # bytes; a record that starts on one is quicker to read


class Record:
    """Fixed-size data that compiled code reads and writes by field name.

    A field is an `int`, `float`, `bool`, another record, or an `Array` of these.
    """


class Aligned(Record):
    """Each field starts on a cache line, as vectors are slow to read across two."""


class Array(Protocol[T]):
    """A field of fixed length, declared as `hand: Array[int] = array(8)`."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


@dataclass(frozen=True)
class _Shape:
    lengths: tuple[int, ...]
    dtype: type | None


def array(*lengths: int, dtype: type | None = None) -> Any:
    """Give an `Array` field its length (two for an `Array[Array[int]]`), and a narrower type."""
    return _Shape(lengths, dtype)


def by_class(function: Callable[[type], T]) -> Callable[[type], T]:
    """`cache`, typed so that mypy accepts a class as the key."""
    return cache(function)


@by_class
def dtype_of(record: type) -> np.dtype[Any]:
    fields = [_field(record, name, hint) for name, hint in get_type_hints(record).items()]
    packed = np.dtype(fields or [("unused", np.int64)])
    names = packed.names or ()
    # Each field starts on a whole word: numpy's own alignment overlooks nested records.
    step = _CACHE_LINE if issubclass(record, Aligned) else 8
    ends = [0, *accumulate(-(-packed[name].itemsize // step) * step for name in names)]
    formats = [packed[name] for name in names]
    layout = {"names": names, "formats": formats, "offsets": ends[:-1], "itemsize": ends[-1]}
    return np.dtype((np.record, np.dtype(cast(Any, layout), align=True)))


def _field(record: type, name: str, hint: Any) -> tuple[Any, ...]:
    where = f"{record.__name__}.{name}"
    if hasattr(np.record, name):
        raise TypeError(f"{where}: numpy keeps the name {name!r} for itself; choose another")
    shape = getattr(record, name, None)
    if hint is int and isinstance(shape, float) and not shape.is_integer():
        raise TypeError(f"{where} is an int, so it cannot start at {shape}; make it a float")
    if not isinstance(shape, _Shape):
        return name, _element(where, hint)
    while get_args(hint):
        (hint,) = get_args(hint)
    element = np.int8 if hint is bool else _element(where, hint)  # numba has no field of bools
    return name, shape.dtype or element, shape.lengths


def _element(where: str, hint: Any) -> Any:
    if hint in _SCALARS:
        return _SCALARS[hint]
    if isinstance(hint, type) and issubclass(hint, Record):
        return dtype_of(hint)
    raise TypeError(f"{where} must be an int, float, bool, Record or `Array[...] = array(length)`")


def size_fault(record: np.dtype[Any]) -> str:
    if record.itemsize <= MAX_BYTES:
        return ""
    return (
        f"takes {record.itemsize:,} bytes, and the limit is {MAX_BYTES:,}; "
        "shorten its arrays, in which a number takes 8 bytes"
    )


@by_class
def defaults(record: type) -> dict[str, float]:
    """The fields that the class gives a starting number."""
    values = {name: getattr(record, name, None) for name in get_type_hints(record)}
    return {name: value for name, value in values.items() if isinstance(value, int | float)}


def new(record: type[R], /, **values: Any) -> R:
    """A record of zeros, but for the class's starting numbers and `values`."""
    size = dtype_of(record).itemsize
    space = np.zeros(size + _CACHE_LINE, np.uint8)
    made = np.ndarray(1, dtype_of(record), space, -space.ctypes.data % _CACHE_LINE)[0]
    for name, value in (defaults(record) | values).items():
        made[name] = value
    return cast(R, made)


class _Guard:
    """Has a record or an array refuse a fraction in plain Python too, where numpy would cut it."""

    def __getitem__(self: Any, index: Any) -> Any:
        return guarded(super().__getitem__(index))  # type: ignore[misc]

    def __setitem__(self: Any, index: Any, value: Any) -> None:
        _refuse_fraction(self.dtype[index] if isinstance(index, str) else self.dtype, value)
        super().__setitem__(index, value)  # type: ignore[misc]


class _GuardedArray(_Guard, np.ndarray):  # type: ignore[misc, unused-ignore]
    pass


class _GuardedRecord(_Guard, np.void):  # type: ignore[misc]
    def __getattr__(self, name: str) -> Any:
        if name not in (self.dtype.names or ()):
            raise AttributeError(f"there is no field {name!r}")
        is_counted = name + IN_USE in (self.dtype.names or ())
        return self[name][: self[name + IN_USE]] if is_counted else self[name]

    __setattr__ = _Guard.__setitem__


def guarded(value: Any) -> Any:
    if isinstance(value, np.void):
        return value.view((_GuardedRecord, value.dtype))
    return value.view(_GuardedArray) if isinstance(value, np.ndarray) else value


def _refuse_fraction(target: np.dtype[Any], value: Any) -> None:
    is_cut = target.base.kind in "iu" and np.asarray(value).dtype.kind == "f"
    if is_cut and not np.all(np.abs(value) % 1 < ROUNDING):
        raise ValueError(FRACTION)


def clone(record: R) -> R:
    return cast(R, np.frombuffer(bytearray(raw(record)), cast(Any, record).dtype)[0])


def raw(record: Record) -> bytes:
    return cast(np.record, record).tobytes()


def as_numpy(field: Array[Any]) -> np.ndarray[Any, Any]:
    """An `Array` field as the numpy view that it is, for slicing outside compiled code."""
    return cast(np.ndarray[Any, Any], field)


def address_of(record: Record) -> int:
    """Where the record lives; valid for as long as the caller keeps the record."""
    return int(cast(Any, record).base.ctypes.data)
