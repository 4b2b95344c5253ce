"""Checks element-wise kernels against an exact reference. docs/python.md is the guide."""

# The command imports this package too, so nothing here may load NumPy or the extension module.
from ewcheck._check import check
from ewcheck._declaration import kernel
from ewcheck._errors import Error
from ewcheck._own_data import reference, verify
from ewcheck._report import Example, Finding, Report

__all__ = ["Error", "Example", "Finding", "Report", "check", "kernel", "reference", "verify"]
