"""Checks element-wise kernels against an exact reference. docs/python.md is the guide."""

import importlib
from typing import TYPE_CHECKING

__all__ = ["Error", "Example", "Finding", "Report", "check", "kernel", "reference", "verify"]

if TYPE_CHECKING:
    from ewcheck._check import check
    from ewcheck._declaration import kernel
    from ewcheck._errors import Error
    from ewcheck._own_data import reference, verify
    from ewcheck._report import Example, Finding, Report
else:
    # The command imports this package too, and should not wait for what it does not use.
    _HOMES = {
        "Error": "_errors",
        "Example": "_report",
        "Finding": "_report",
        "Report": "_report",
        "check": "_check",
        "kernel": "_declaration",
        "reference": "_own_data",
        "verify": "_own_data",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'ewcheck' has no attribute '{name}'")
        return getattr(importlib.import_module(f"ewcheck.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
