"""What a back end that is written in Python provides. It is opened and run only in a worker.

Any of its functions may raise NotImplementedError, with the reason, to decline a case. Any other
exception is a finding.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy.typing as npt

Array = npt.NDArray[Any]


@dataclass(frozen=True)
class Cell:
    """One op on one combination of types, spelled as on the command line."""

    name: str  # Such as "add.saturate/s8".
    op: str
    inputs: tuple[str, ...]  # The types of a, b and c, as far as the op has them.
    out: str
    overflow: str  # It is "wrap" wherever the policy changes nothing.
    compares: bool  # Whether the op is a comparison, whose output is u8.
    takes_clamp: bool
    takes_alpha: bool


@dataclass(frozen=True)
class Tensor:
    """Everything about a tensor but its address."""

    type: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # In elements.
    scale: float
    zero_point: int


@dataclass(frozen=True)
class Job:
    """One op on tensors of fixed shapes."""

    cell: Cell
    inputs: tuple[Tensor, ...]
    out: Tensor
    rounding: str
    alpha: float | None  # It is set for leaky_relu and elu.
    # The bounds of the op clamp, or of a fused clamp. They are real values for a quantized output,
    # and values of the output's type otherwise.
    clamp: tuple[float, float] | tuple[int, int] | None
    clamp_codes: tuple[int, int] | None  # For a quantized output, the same bounds as codes.
    threads: int


class Call(NamedTuple):
    """A kernel together with its arguments."""

    # It computes the result. This is all that a benchmark times, many times over.
    run: Callable[[], Any]
    # It is given what `run` returned, and puts the result into the output array.
    finish: Callable[[Any], None]


class Kernel(NamedTuple):
    """A job that is ready to run."""

    name: str
    # It is given the input arrays and the output array, which are views of guarded memory with the
    # job's strides. They already hold their data. The output of a comparison has dtype bool.
    bind: Callable[[Sequence[Array], Array], Call]


class Backend(ABC):
    """The constructor raises `Unavailable` if the back end cannot run here."""

    version = ""  # Of the library behind it.
    device = ""  # The model of the device, if that is not the host's CPU.
    threads = False  # Whether it heeds `Job.threads`.
    broadcasts = True  # Whether it takes inputs whose shapes differ.
    strides = True  # Whether it takes tensors that are not contiguous.
    in_place = True  # Whether the output may be one of the inputs.
    rounding: str | None = None  # Its only rounding mode, if it has only one.
    least_timeout = 0.0  # The seconds that one case may need, if it compiles as it goes.

    @abstractmethod
    def check_cell(self, cell: Cell) -> None:
        """Declines a cell of which it takes no job at all."""

    def fuses_clamp(self, cell: Cell) -> bool:
        """Whether the sweep should give this cell of add, sub, mul or div fused clamps."""
        return False

    def fixed_options(self, cell: Cell) -> dict[str, str]:
        """The op options that the sweep must not vary in this cell, such as {"alpha": "1"}."""
        return {}

    @abstractmethod
    def prepare(self, job: Job) -> Kernel:
        """Does whatever needs no data."""
