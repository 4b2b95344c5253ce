"""Op options as keywords, and how they are spelled for the command."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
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


def names_text(keyword: str, names: object) -> str:
    listed = [names] if isinstance(names, str) else names
    if not isinstance(listed, Collection) or not all(isinstance(name, str) for name in listed):
        example = "add" if keyword == "op" else "f32"
        raise Error(f"{keyword} must be a name such as '{example}', or a list of names")
    if not (text := ",".join(listed)):
        raise Error(f"a kernel needs at least one {keyword}")
    return text


def spell(options: Mapping[str, Any]) -> dict[str, str]:
    """Refuses a keyword that is no op option, and leaves out those that are None."""
    for key in options.keys() - OpOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{key}'")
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
