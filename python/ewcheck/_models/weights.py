"""Weights that a model keeps in other files."""

import os
import pathlib
from typing import NamedTuple

from ewcheck._models import ModelError


class Extent(NamedTuple):
    path: str
    offset: int
    length: int

    def read(self) -> bytes:
        with open(self.path, "rb") as file:
            file.seek(self.offset)
            return file.read(self.length)


def locate(folder: str, name: str, offset: int, length: int | None) -> Extent:
    """Where a tensor lies in a file beside the model. With no length, it runs to the file's end."""
    if not name or os.path.isabs(name) or ".." in pathlib.PurePath(name).parts:
        raise ModelError(f"its weights are said to be in {name!r}, which is not inside its folder")
    path = os.path.join(folder, name)
    try:
        with open(path, "rb") as file:
            size = file.seek(0, os.SEEK_END)
    except OSError as error:
        raise ModelError(f"cannot read its external weights in {path}: {error.strerror}") from None
    end = offset + (length or 0)
    if not 0 <= offset <= end <= size:
        raise ModelError(f"its external weights in {path} are truncated: {size} bytes, not {end}")
    return Extent(path, offset, size - offset if length is None else length)
