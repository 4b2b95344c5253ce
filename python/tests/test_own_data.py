"""`ewcheck.reference` and `ewcheck.verify`."""

import ctypes
import math
import pickle
import platform
import re

import ewcheck
import ml_dtypes
import numpy as np
import pytest

X = np.linspace(-3, 3, 7, dtype=np.float32)


def test_the_reference_is_the_commands(ew):
    codes = np.arange(0, 250, 10, dtype=np.uint8).reshape(5, 5).T
    options = "--qa 0.05,128 --qo 0.1,3 --clamp 0,6 --rounding half_away"
    expected = ew.eval("add -a", codes, "-b", codes[0], options)
    got = ewcheck.reference(
        "add", codes, codes[0], qa=(0.05, 128), qo=(0.1, 3), clamp=(0, 6), rounding="half_away"
    )
    assert got.dtype == np.uint8
    assert got.tolist() == expected.tolist()
    assert len(np.unique(got)) > 5


@pytest.mark.parametrize(
    ("arguments", "options", "dtype", "expected"),
    [
        (("add", np.float16([1, 2]), 0.5), {}, np.float16, [1.5, 2.5]),
        (("add", np.float32(2), 1), {}, np.float32, 3),
        (("add", [100], [100]), {"type": "s8", "overflow": "saturate"}, np.int8, [127]),
        (("neg", np.int64([2**62 + 1])), {}, np.int64, [-(2**62) - 1]),
        (("less", [1, 2], [[2], [1]]), {}, np.uint8, [[255, 0], [0, 0]]),
        (("select", [1, 2], [3, 4], [True, False]), {}, np.float32, [1, 4]),
        (("elu", [-math.inf]), {"alpha": np.float32(0.5)}, np.float32, [-0.5]),
        (("clamp", [-7, 7]), {"clamp": (None, 6)}, np.float32, [-7, 6]),
        (("cast", [1.0]), {"out_type": "qasymm8", "qo": (0.5, 128)}, np.uint8, [130]),
        (("square", np.array([3], ml_dtypes.bfloat16)), {}, ml_dtypes.bfloat16, [9]),
        (("exp", X[:0]), {}, np.float32, []),
    ],
)
def test_results(arguments, options, dtype, expected):
    got = ewcheck.reference(*arguments, **options)
    assert (got.dtype, got.tolist()) == (dtype, expected)
    assert ewcheck.verify(*arguments, got=got, **options).ok


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ewcheck.reference("gleu", X), "did you mean 'gelu'"),
        (lambda: ewcheck.reference("gelu", X.astype(float)), "a holds float64; give type"),
        (lambda: ewcheck.reference("add", X, X[:2]), "broadcast"),
        (lambda: ewcheck.reference("cast", X), "cast needs out_type"),
        (lambda: ewcheck.reference("neg", X.astype(complex)), "a: "),
        (lambda: ewcheck.reference("neg", np.array([None])), "a: "),
        (lambda: ewcheck.verify("neg", X, got=X[:2]), "got has shape [2]"),
        (lambda: ewcheck.verify("neg", X, got=X, contract="loose"), "loose"),
        (lambda: ewcheck.verify("less", X, X, got=X, true_value=2), "1 or 255"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ewcheck.Error, match=re.escape(message)):
        call()


def test_an_unknown_keyword_is_refused():
    with pytest.raises(TypeError, match="'qout'"):
        ewcheck.reference("neg", X, qout=(1, 0))


def test_a_report_is_what_the_command_prints(ew):
    wrong = ewcheck.reference("gelu", X) * np.float32(1.01)
    report = ewcheck.verify("gelu", X, got=wrong, contract="inference")
    printed = ew.run("verify gelu --contract inference -a", X, "--got", wrong).stdout
    assert f"{report}\n" == f"{report!r}\n" == printed
    assert not report.ok
    assert not report
    assert [(f.cell, f.severity, f.elements) for f in report.findings] == [("gelu/f32", "wrong", 6)]
    assert pickle.loads(pickle.dumps(report)).findings == report.findings
    assert "|a| &lt; 2^2" in report._repr_html_()


def test_pytest_shows_all_of_a_report():
    report = ewcheck.verify("neg", np.arange(1, 40, dtype=np.float32), got=np.zeros(39, "f"))
    with pytest.raises(AssertionError) as raised:
        assert report.ok, report
    assert all(line in str(raised.value) for line in report.splitlines())


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it sets an x86 rounding mode")
def test_the_callers_rounding_mode_is_neither_used_nor_changed():
    libm, upward = ctypes.CDLL("libm.so.6"), 0x800
    a, b, one = np.float32([1]), np.float32([1e-30]), 1.0
    libm.fesetround(upward)
    try:
        got = ewcheck.reference("add", a, b)
        after = one + 1e-30
    finally:
        libm.fesetround(0)
    assert got.tolist() == [1]
    assert after > 1
