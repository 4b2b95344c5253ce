"""The package's exceptions, and how an exception in a worker is reported."""

import os
import traceback

# A finding has room for about a thousand characters.
MOST_HEADLINE = 300
MOST_TRACEBACK = 640


class Error(ValueError):
    """Nothing could be checked, for the reason in the message. The command would exit with 2."""


class Unavailable(Exception):
    """The back end cannot run on this machine, for the reason in the message."""


class WrongResult(Exception):
    """A result has the wrong form, such as another shape. It is reported without a traceback."""


class StrayWrite(Exception):
    """The kernel wrote outside its tensors, in memory that the sweep's guards do not cover."""


def one_line(error: BaseException) -> str:
    text = " ".join(str(error).split()) or type(error).__name__
    return text if len(text) <= 400 else text[:400] + "..."


def _traceback_text(error: BaseException) -> str:
    """As many of the innermost frames as fit, and the outermost, which is the kernel's own."""
    package = os.path.dirname(__file__) + os.sep
    frames = [
        f'  File "{frame.filename}", line {frame.lineno}, in {frame.name}\n'
        + (f"    {frame.line:.100}\n" if frame.line else "")
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(package)
    ]
    gap = []
    while len(frames) > 1 and sum(map(len, frames)) > MOST_TRACEBACK:
        del frames[1]
        gap = ["  ...\n"]
    lines = frames[:1] + gap + frames[1:]
    return "\nTraceback (most recent call last):\n" + "".join(lines).rstrip() if lines else ""


def explain(error: BaseException) -> tuple[str, str]:
    """Returns "declined", "unavailable" or "failed", and the reason."""
    if isinstance(error, NotImplementedError):
        return "declined", " ".join(str(error).split()) or "it declines this case"
    if isinstance(error, Unavailable):
        return "unavailable", str(error)
    if isinstance(error, Error | WrongResult):
        return "failed", str(error)
    headline = " ".join("".join(traceback.format_exception_only(error)).split())
    return "failed", f"it raised {headline[:MOST_HEADLINE]}{_traceback_text(error)}"
