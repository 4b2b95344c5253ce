"""A plug-in whose kernels are right, each under what its signature asks for."""

import ewcheck
import numpy as np


@ewcheck.kernel(op="elu", type=["f32", "f16"])
def elu(a, alpha):
    wide = a.astype(np.float64)
    return np.where(wide < 0, alpha * np.expm1(wide), wide).astype(a.dtype)


@ewcheck.kernel(op="leaky_relu")
def default_slope(a):
    return ewcheck.reference("leaky_relu", a)


@ewcheck.kernel(op="add", type="s8")
def policies_and_clamps(a, b, overflow, clamp):
    exact = a.astype(np.int32) + b
    fitted = np.clip(exact, -128, 127) if overflow == "saturate" else exact
    return np.clip(fitted.astype(np.int8), *clamp)


@ewcheck.kernel(op="mul", type="qasymm8")
def scales(a, b, qa, qb, qo):
    real = ((a - np.float64(qa[1])) * qa[0]) * ((b - np.float64(qb[1])) * qb[0])
    return np.clip(np.rint(real / qo[0]) + qo[1], 0, 255).astype(np.uint8)


@ewcheck.kernel(op="max", type="qasymm8")
def default_scales(a, b):
    return np.maximum(a, b)


@ewcheck.kernel(op="sub", type="s16")
def wraps(a, b):
    return a - b


@ewcheck.kernel(op="less", type="bf16")
def gives_bools(a, b):
    return a < b


@ewcheck.kernel(op="greater", type="s64")
def gives_codes(a, b):
    return np.where(a > b, 255, 0).astype(np.uint8)


@ewcheck.kernel(op="equal", type="u16")
def writes_bools(a, b, out):
    np.equal(a, b, out=out)


@ewcheck.kernel(op="select", type="f16")
def select(a, b, c):
    return np.where(c, a, b)


@ewcheck.kernel(op="cast", type="s8", out_type="f32")
def cast(a):
    return a.astype(np.float32)


@ewcheck.kernel(op="xor", type="u32", broadcasts=False, strides=False)
def flat(a, b):
    assert a.flags.c_contiguous
    assert a.shape == b.shape
    return a ^ b
