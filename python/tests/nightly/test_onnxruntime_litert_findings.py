"""Confirms findings in ONNX Runtime and LiteRT by direct calls, and that unaimed sweeps show them.

The other findings are in test_onnxruntime_runtime.py and test_litert_runtime.py.
"""

import numpy as np
from direct_calls import assert_sweep_finds, call_litert, call_onnxruntime, f32, skip_unless

BUILTIN = "litert-builtin"


def test_O1_quantized_mul_wraps_instead_of_saturating(ew):
    a, one, zero = np.uint8([255]), np.array(np.float32(1)), np.array(np.uint8(0))
    small = np.array(np.float32(2**-16))
    got = call_onnxruntime("com.microsoft.QLinearMul", a, one, zero, a, one, zero, small, zero)
    skip_unless(got[0] != 255, got)
    assert_sweep_finds(ew, "onnxruntime", "mul/qasymm8", "wrong_value.scales")


def test_O3_gelu_of_minus_infinity_is_nan(ew):
    got = call_onnxruntime("Gelu", f32(-np.inf))
    skip_unless(np.isnan(got[0]), got)
    assert_sweep_finds(ew, "onnxruntime", "gelu/f32", "inaccurate.infinity")


def test_O4_sigmoid_loses_its_lower_tail(ew):
    got = call_onnxruntime("Sigmoid", f32(-17))
    skip_unless(abs(got[0] / 4.1399375e-8 - 1) > 0.01, got)
    assert_sweep_finds(ew, "onnxruntime", "sigmoid/f32", "inaccurate")


def test_O5_elu_cancels_near_zero(ew):
    got = call_onnxruntime("Elu", f32(-1e-8))
    skip_unless(got[0] == 0, got)
    assert_sweep_finds(ew, "onnxruntime", "elu/f32", "inaccurate.magnitude")


def test_O7_pow_depends_on_the_shape_of_the_exponent(ew):
    a = f32(-7.2377076, -7.2377076)
    got = call_onnxruntime("Pow", a, f32(3))[0], call_onnxruntime("Pow", a, f32(3, 3))[0]
    skip_unless(got[0] != got[1], got)
    assert_sweep_finds(ew, "onnxruntime", "pow/f32", "inconsistent")


def test_O8_where_loses_the_sign_of_zero(ew):
    got = call_onnxruntime("Where", np.array([True]), f32(-0.0), f32(1))
    skip_unless(not np.signbit(got[0]), got)
    assert_sweep_finds(ew, "onnxruntime", "select/f32", "wrong_value.signed_zero")


def test_L1_not_equal_of_s16_writes_nothing(ew):
    a, b = np.int16([1, 2]), np.int16([1, 3])
    got = call_litert(BUILTIN, "NOT_EQUAL", a, b, out=bool, old_output=[True, False])
    skip_unless(got.tolist() == [True, False], got)
    assert_sweep_finds(ew, BUILTIN, "not_equal/s16", "unwritten")


def test_L2_quantized_div_saturates_a_small_quotient(ew):
    q = (0.5, 0), (0.5, 0), (1, 0)
    got = call_litert(BUILTIN, "DIV", np.int8([4]), np.int8([62]), q=q, options="Div")
    skip_unless(got[0] > 1, got)
    assert_sweep_finds(ew, BUILTIN, "div/qasymm8_signed", "wrong_value")


def test_L3_comparisons_fail_at_scales_above_1(ew):
    q = (2, 0), (2, 0), None
    got = call_litert(BUILTIN, "GREATER", np.int8([100]), np.int8([1]), out=bool, q=q)
    skip_unless(not got[0], got)
    assert_sweep_finds(ew, BUILTIN, "greater/qasymm8_signed", "wrong_value")


def test_L4_quantized_comparisons_round_to_a_256th(ew):
    q = (1e-4, 0), (1e-4, 0), None
    got = call_litert(BUILTIN, "EQUAL", np.int16([-19]), np.int16([0]), out=bool, q=q)
    skip_unless(got[0], got)
    assert_sweep_finds(ew, BUILTIN, "equal/qsymm16", "wrong_value")


def test_L5_quantizing_a_large_value_wraps(ew):
    got = call_litert(BUILTIN, "QUANTIZE", f32(3e9), out=np.int8, q=(None, (1, 0)))
    skip_unless(got[0] != 127, got)
    assert_sweep_finds(ew, BUILTIN, "cast/f32.qasymm8_signed", "wrong_value.overflow")


def test_L13_log_of_nan_and_infinity_is_finite(ew):
    got = call_litert("litert", "LOG", f32(np.nan, np.inf))
    skip_unless(np.isfinite(got).all(), got)
    assert_sweep_finds(ew, "litert", "log/f32", "inaccurate.nan")


def test_L14_f16_gelu_grows_in_its_lower_tail(ew):
    got = call_litert("litert", "GELU", np.float16([-256]), options="Gelu", approximate=True)
    skip_unless(abs(got[0]) > 0.01, got)
    assert_sweep_finds(ew, "litert", "gelu_tanh/f16", "inaccurate.magnitude")


def test_L15_the_delegate_flushes_subnormals(ew):
    got = call_litert("litert", "CEIL", f32(1e-40))
    skip_unless(got[0] == 0, got)
    assert_sweep_finds(ew, "litert", "ceil/f32", "wrong_value.subnormal")
