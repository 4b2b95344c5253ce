"""A plug-in whose kernels each have one fault, but for the last."""

import ctypes
import os
import time

import ewcheck
import numpy as np


@ewcheck.kernel(op="neg")
def raises(a):
    if a.shape == (13,):
        raise ValueError("a \x1b[2J message")
    return -a


@ewcheck.kernel(op="abs")
def crashes(a):
    if a.shape == (13,):
        ctypes.string_at(0)
    return abs(a)


@ewcheck.kernel(op="floor")
def exits(a):
    if a.shape == (13,):
        os._exit(0)
    return np.floor(a)


@ewcheck.kernel(op="ceil")
def writes_past_the_end(a, out):
    np.ceil(a, out=out)
    if out.shape == (13,):
        np.lib.stride_tricks.as_strided(out, (14,))[-1] = 0


@ewcheck.kernel(op="sqrt")
def reads_past_the_end(a):
    if a.shape == (13,):
        np.lib.stride_tricks.as_strided(a, (14,)).sum()
    return np.sqrt(a)


@ewcheck.kernel(op="square")
def changes_its_input(a):
    result = a * a
    if a.shape == (13,):
        a[0] = 123
    return result


@ewcheck.kernel(op="round")
def returns_doubles(a):
    return np.round(a).astype(np.float64)


@ewcheck.kernel(op="reciprocal")
def flattens(a):
    return (1 / a).reshape(-1)


@ewcheck.kernel(op="relu")
def forgets_to_return(a):
    np.maximum(a, 0)


@ewcheck.kernel(op="sub")
def ignores_strides(a, b):
    return np.lib.stride_tricks.as_strided(a, strides=a.copy().strides) - b


@ewcheck.kernel(op="not", type="u8")
def hangs(a):
    if a.shape == (13,):
        time.sleep(100)
    return ~a


@ewcheck.kernel(op="copysign")
def is_right(a, b):
    if a.ndim > 2:
        raise NotImplementedError("two axes at most")
    return np.copysign(a, b)
