"""How a user says which cells a Python function computes."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, Unpack

from ewcheck._errors import Error
from ewcheck._options import Names, OpOptions, as_text, in_keywords, spell

Function = TypeVar("Function", bound=Callable[..., Any])
Arrays = Literal["numpy", "torch"]

# A function gets each of these only if its signature names it.
KEYWORDS = frozenset({"alpha", "clamp", "overflow", "rounding", "qa", "qb", "qo", "out"})


@dataclass(frozen=True)
class Declaration:
    function: Callable[..., Any]
    name: str
    cells: tuple[str, ...]
    keywords: frozenset[str]
    fixed: dict[str, str]  # The op options that the user has fixed, spelled as for the command.
    arrays: Arrays
    device: str
    broadcasts: bool
    strides: bool


def _keywords_of(function: Callable[..., Any]) -> frozenset[str]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # A built-in function may have no signature.
        return frozenset()
    by_name = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    return KEYWORDS & {parameter.name for parameter in parameters if parameter.kind in by_name}


def _select_cells(entry: dict[str, str], keywords: frozenset[str]) -> tuple[str, ...]:
    """The cells of a cases file's entry, less those that the function has not asked for."""
    from ewcheck import _native

    if "cast" in entry["op"].split(",") and "out_type" not in entry and "out" not in keywords:
        raise Error("a kernel of cast needs out_type, or an argument `out` that shows the type")
    if "overflow" not in keywords and ".saturate" not in entry["op"]:
        entry = {"overflow": "wrap"} | entry
    try:
        selected = _native.select_cells(entry)
    except _native.Error as error:
        raise in_keywords(str(error)) from None
    # Such a cell has three types in its name, as in add/u8.u8.s16.
    widens = entry.keys() & {"out_type", "type_b"} or "." in entry["type"]
    return tuple(cell for cell in selected if widens or cell.partition("/")[2].count(".") < 2)


def declare(
    function: Callable[..., Any],
    op: Names,
    type: Names,
    arrays: Arrays,
    device: str,
    broadcasts: bool,
    strides: bool,
    options: Mapping[str, Any],
) -> Declaration:
    if not callable(function):
        raise TypeError(f"a kernel must be callable, and {function!r:.80} is not")
    if arrays not in ("numpy", "torch"):
        raise Error(f"arrays must be 'numpy' or 'torch', not {arrays!r}")
    if arrays == "numpy" and device != "cpu":
        raise Error(f"the device {device!r} needs arrays='torch'")
    spelled = spell(options)
    entry = {"op": as_text(op), "type": as_text(type)} | spelled
    if not entry["op"] or not entry["type"]:
        raise Error("a kernel needs at least one op and one type")
    keywords = _keywords_of(function)
    return Declaration(
        function,
        getattr(function, "__name__", function.__class__.__name__),
        _select_cells(entry, keywords),
        keywords,
        {k: v for k, v in spelled.items() if k not in ("type_b", "out_type", "overflow")},
        arrays,
        str(device),
        broadcasts,
        strides,
    )


# The kernels of the file that is being loaded.
declared: list[Declaration] = []


def kernel(
    *,
    op: Names,
    type: Names = "f32",
    arrays: Arrays = "numpy",
    device: str = "cpu",
    broadcasts: bool = True,
    strides: bool = True,
    **options: Unpack[OpOptions],
) -> Callable[[Function], Function]:
    """Makes a function part of its file's back end, for `ewcheck run --plugin FILE.py`.

    The function itself is not changed. An op option that is given here is fixed, and not swept.
    """

    def register(function: Function) -> Function:
        declared.append(declare(function, op, type, arrays, device, broadcasts, strides, options))
        return function

    return register
