"""What `check` and `verify` return."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Example:
    """One wrong element. Each value is text, as the command prints it."""

    index: int
    a: str
    b: str
    expected: str
    got: str
    error: float
    c: str = ""


@dataclass(frozen=True)
class Finding:
    """One fault in one cell. The fields from `key` on are empty in a finding of `verify`."""

    cell: str
    severity: str  # It is "unsafe", "wrong", "edge" or "rounding".
    diagnosis: tuple[str, ...]
    detail: str
    elements: int  # How many were wrong.
    key: str = ""
    cause: str = ""
    cases: int = 0
    case_id: str = ""
    examples: tuple[Example, ...] = ()
    replay: str = ""
    expected: bool = False  # Whether the file of `expect` lists it.


class Report(str):
    """The text that the command would print, with the verdict and the findings. It is true if `ok`.

    It is a string because pytest shortens any other object that an assertion gives as its message.
    """

    ok: bool
    findings: tuple[Finding, ...]
    worst_error: float  # In ULP for floats, and otherwise in steps.
    results: dict[str, Any]  # Of `check`, what `ewcheck run --json` writes.

    def __new__(
        cls,
        text: str,
        ok: bool,
        findings: Sequence[Finding],
        worst_error: float,
        results: dict[str, Any],
    ) -> Self:
        report = super().__new__(cls, text.rstrip("\n"))
        report.ok = ok
        report.findings = tuple(findings)
        report.worst_error = worst_error
        report.results = results
        return report

    def __getnewargs__(self) -> tuple[Any, ...]:
        return str(self), self.ok, self.findings, self.worst_error, self.results

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        colour = "seagreen" if self.ok else "crimson"
        style = f"border-left: 4px solid {colour}; padding-left: 8px"
        return f'<pre style="{style}">{html.escape(self)}</pre>'
