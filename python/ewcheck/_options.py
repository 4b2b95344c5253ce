"""Op options as keywords, and how they are spelled for the command."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from ewcheck._errors import Error

Names = str | Sequence[str]


class OpOptions(TypedDict, total=False):
    type_b: str | None
    qa: tuple[float, int] | None
    qb: tuple[float, int] | None
    qo: tuple[float, int] | None
    overflow: Literal["wrap", "saturate"] | None
    rounding: Literal["half_even", "half_away", "half_up"] | None
    alpha: float | None
    clamp: tuple[float | None, float | None] | None
    out_type: str | None


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Iterable):
        return ",".join(map(as_text, value))
    return str(value)


def spell(options: Mapping[str, Any]) -> dict[str, str]:
    """Refuses a keyword that is no op option, and leaves out those that are None."""
    for key in options.keys() - OpOptions.__annotations__.keys():
        known = ", ".join(OpOptions.__annotations__)
        raise TypeError(f"unexpected keyword argument '{key}'; the op options are {known}")
    given = {key: value for key, value in options.items() if value is not None}
    if isinstance(bounds := given.get("clamp"), tuple | list) and len(bounds) == 2:
        low, high = bounds
        given["clamp"] = ("-inf" if low is None else low, "inf" if high is None else high)
    return {key: as_text(value) for key, value in given.items()}


def in_keywords(message: str) -> Error:
    """The error for one of the command's messages, with its options spelled as keywords."""
    flags = r"(?<![\w/'-])--(type-b|out-type|type|q[abo]|overflow|rounding|alpha|clamp|got)\b"
    message = re.sub(flags, lambda flag: flag[1].replace("-", "_"), message)
    return Error(re.sub(r"(?<![\w/'-])-([abc])\b", r"\1", message))
