"""How a user says which cells a Python function computes."""

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, Unpack

from ewcheck._errors import Error
from ewcheck._options import Names, OpOptions, in_keywords, names_text, spell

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


def plain_function(function: Callable[..., Any]) -> Callable[..., Any]:
    return function.func if isinstance(function, functools.partial) else function


def _signature_of(function: Callable[..., Any]) -> inspect.Signature | None:
    try:
        return inspect.signature(function)
    except ValueError:  # A built-in function may have none.
        return None


def _keywords_of(signature: inspect.Signature | None) -> frozenset[str]:
    by_name = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    parameters = signature.parameters.values() if signature else ()
    return KEYWORDS & {parameter.name for parameter in parameters if parameter.kind in by_name}


def _select_cells(entry: dict[str, str], keywords: frozenset[str]) -> tuple[str, ...]:
    """The cells of a cases file's entry, less those that the function has not asked for."""
    from ewcheck import _native

    ops, types = entry["op"].split(","), entry["type"].split(",")
    if "cast" in ops and "out_type" not in entry and "out" not in keywords:
        raise Error("a kernel of cast needs out_type, or an argument `out` that shows the type")
    if "clamp" in ops and "clamp" not in entry and "clamp" not in keywords:
        raise Error("a kernel of clamp needs clamp=(LOW, HIGH), or an argument `clamp`")
    if "overflow" not in keywords and ".saturate" not in entry["op"]:
        entry = {"overflow": "wrap"} | entry
    # Each op and each type is tried alone too, so that none is dropped in silence.
    for part in *({"op": op} for op in ops), *({"type": type} for type in types), {}:
        narrowed = entry | part
        try:
            selected = _native.select_cells(narrowed)
        except _native.Error as error:
            reason = in_keywords(str(error))
            raise Error(f"op={narrowed['op']}, type={narrowed['type']}: {reason}") from None
    # Such a cell has three types in its name, as in add/u8.u8.s16.
    widens = entry.keys() & {"out_type", "type_b"} or "." in entry["type"]
    return tuple(cell for cell in selected if widens or cell.partition("/")[2].count(".") < 2)


def _check_arguments(
    signature: inspect.Signature, cells: tuple[str, ...], keywords: frozenset[str]
) -> None:
    from ewcheck import _native

    for op, count in {(row[1], len(row[2])) for row in _native.cells() if row[0] in cells}:
        try:
            signature.bind(*range(count), **dict.fromkeys(keywords))
        except TypeError as error:
            raise Error(f"it cannot be called with the {count} input(s) of {op}: {error}") from None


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
    # What functools.partial has bound stays bound, and says which option the function has.
    bound = function.keywords if isinstance(function, functools.partial) else {}
    spelled = spell({key: bound[key] for key in bound.keys() & KEYWORDS - {"out"}}) | spell(options)
    entry = {"op": names_text("op", op), "type": names_text("type", type)} | spelled
    signature = _signature_of(function)
    keywords = _keywords_of(signature) - bound.keys()
    plain = plain_function(function)
    name = getattr(plain, "__name__", plain.__class__.__name__)
    try:
        if arrays == "numpy" and str(getattr(plain, "__module__", "")).split(".")[0] == "torch":
            raise Error("a function of PyTorch needs arrays='torch'")
        cells = _select_cells(entry, keywords)
        if signature:
            _check_arguments(signature, cells, keywords)
    except Error as error:
        raise Error(f"{name}: {error}") from None
    fixed = {k: v for k, v in spelled.items() if k not in ("type_b", "out_type", "overflow")}
    return Declaration(
        function, name, cells, keywords, fixed, arrays, str(device), broadcasts, strides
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
