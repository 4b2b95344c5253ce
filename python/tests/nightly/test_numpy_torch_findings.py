"""Each finding in NumPy and PyTorch, shown by a direct call and then found by an unaimed sweep.

A test is skipped if this version, on this CPU, does not have the fault.
"""

import json
import math

import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore:.*quantize.*deprecated", "ignore::RuntimeWarning")

# A vector of this length is all body, and a vector of one element is all tail.
BODY = 128


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def reproduced(fault, got):
    if not fault:
        pytest.skip(f"the direct call does not show the fault here: it gives {got}")


def assert_found(ew, backend, cell, *kinds):
    """Asserts that a sweep of the cell has a key that starts with one of the kinds."""
    op, type = cell.split("/")
    options = f"--backend {backend} --op {op} --type {type} --jobs 1 --json out.json"
    done = ew.run("run", options, timeout=300)
    assert done.returncode == 1, done.stdout + done.stderr
    (results,) = json.loads((ew.folder / "out.json").read_text())["backends"]
    keys = [key for finding in results["findings"] for key in finding["keys"]]
    starts = tuple(f"{backend}/{cell}/{kind}" for kind in kinds)
    assert any(key.startswith(starts) for key in keys), keys


def quantized(torch, codes, scale):
    return torch.quantize_per_tensor(torch.tensor(codes) * scale, scale, 0, torch.quint8)


def test_n1_a_scalar_exponent_of_one_half_becomes_sqrt(ew):
    base = np.float32([-np.inf, -np.inf])
    got = np.power(base, np.float32(0.5))[0], np.power(base, np.float32([0.5, 0.5]))[0]
    reproduced(np.isnan(got[0]) and got[1] == np.inf, got)
    assert_found(ew, "numpy", "pow/f32", "inaccurate.infinity")


@pytest.mark.parametrize(("op", "x"), [("log", 0.78727573), ("exp", 1.7494975)])
def test_n2_log_and_exp_are_over_2_ulp_off(ew, op, x):
    function, x = getattr(np, op), np.float32([x])
    error = abs((function(x) - function(x.astype(np.float64))) / np.spacing(function(x)))[0]
    reproduced(error > 2, f"{error} ULP")
    assert_found(ew, "numpy", f"{op}/f32", "inaccurate")


def test_n3_pow_of_a_signalling_nan_is_nan(ew):
    got = np.power(np.float32([1]), np.uint32([0x7F800001]).view(np.float32))[0]
    reproduced(np.isnan(got), got)
    assert_found(ew, "numpy", "pow/f32", "inaccurate.nan")


@pytest.mark.parametrize(("type", "dtype"), [("f32", np.float32), ("f16", np.float16)])
def test_n4_max_of_two_zeros_depends_on_their_order(ew, type, dtype):
    got = np.maximum(dtype([0.0, -0.0]), dtype([-0.0, 0.0]))
    reproduced(np.signbit(got).any(), got)
    assert_found(ew, "numpy", f"max/{type}", "wrong_value.signed_zero")


def test_t1_quantized_prelu_scales_positive_inputs(ew, torch):
    ten, slope = quantized(torch, [100], 0.1), quantized(torch, [1], 0.4)
    got = torch.ops.quantized.prelu(ten, slope, 0.1, 0).int_repr().item()
    reproduced(got != 100, got)
    assert_found(ew, "torch", "prelu/qasymm8", "wrong_value")


def test_t2_quantized_prelu_raises_at_rank_0(ew, torch):
    try:
        got = torch.ops.quantized.prelu(quantized(torch, 3, 1.0), quantized(torch, [1], 1.0), 1, 0)
    except RuntimeError as error:
        got = error
    reproduced(isinstance(got, RuntimeError), got)
    assert_found(ew, "torch", "prelu/qasymm8", "error")


def test_t3_gelu_depends_on_position(ew, torch):
    got = [torch.nn.functional.gelu(torch.full((n,), -4.6042657))[0].item() for n in (BODY, 1)]
    reproduced(got[0] != got[1], got)
    assert_found(ew, "torch", "gelu/f32", "inconsistent")


def test_t4_quantized_mul_wraps_in_the_body(ew, torch):
    ones = [quantized(torch, [1] * n, 1.0) for n in (BODY, 1)]
    got = [torch.ops.quantized.mul(x, x, 2.0**-31, 0).int_repr()[0].item() for x in ones]
    reproduced(got == [0, 255], got)
    assert_found(ew, "torch", "mul/qasymm8", "wrong_value.scales", "wrong_value.overflow")


def test_t5_erf_loses_small_inputs_in_bf16(ew, torch):
    got = torch.erf(torch.tensor([1e-7], dtype=torch.bfloat16)).item()
    reproduced(got == 0, got)
    assert_found(ew, "torch", "erf/bf16", "inaccurate")


@pytest.mark.parametrize("op", ["silu", "gelu", "hard_swish"])
def test_t6_activations_of_minus_infinity_are_nan(ew, torch, op):
    got = getattr(torch.nn.functional, op.replace("_", ""))(torch.tensor([-math.inf])).item()
    reproduced(math.isnan(got), got)
    assert_found(ew, "torch", f"{op}/f32", "inaccurate.infinity")


def test_t7_sqrt_is_not_correctly_rounded(ew, torch):
    x = torch.tensor([0.31042606])
    got = torch.sqrt(x).item()
    reproduced(got != np.float32(math.sqrt(x.item())), got)
    assert_found(ew, "torch", "sqrt/f32", "wrong_value")


def test_t8_rsqrt_in_bf16_depends_on_position(ew, torch):
    inputs = [torch.full((n,), 1.328125, dtype=torch.bfloat16) for n in (BODY, 1)]
    got = [torch.rsqrt(x)[0].item() for x in inputs]
    reproduced(got[0] != got[1], got)
    assert_found(ew, "torch", "rsqrt/bf16", "inconsistent", "inaccurate.slight.tail")
