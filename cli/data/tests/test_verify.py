"""`ewcheck verify` on outputs that NumPy computed."""

import numpy as np
import pytest

A = np.arange(1, 31, dtype="f4").reshape(5, 6)


def test_an_exact_output_conforms(ew):
    done = ew.run("verify div -a", A, "-b", A[0], "--got", np.asfortranarray(A / A[0]))
    assert (done.returncode, done.stdout) == (
        0,
        "div/f32 [5,6] conforms: 0 of 30 elements mismatch\n",
    )


def test_mismatches_are_counted_and_the_first_are_shown(ew):
    done = ew.run("verify min -a", A, "-b 8 --got", A)
    lines = done.stdout.splitlines()
    assert done.returncode == 1
    assert lines[0] == "min/f32 [5,6] does not conform: 22 of 30 elements mismatch"
    assert lines[1] == "  at [1,2]: a = 9, b = 8, expected 8, got 9"
    assert lines[11:] == ["  and 12 more"]


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        ("neg -a 0 --got 0", 1, "expected -0, got 0"),
        ("neg -a nan --got nan", 0, "conforms"),
        ("abs -a [] --got []", 0, "0 of 0"),
        ("abs -a [[1],[2]] --got 1,2", 0, "conforms"),
        ("rsqrt -a 4,1 --got 0.5,0x1.000004p0", 0, "2 ULP (strict allows 2 ULP) at [1]"),
        ("rsqrt -a 4,1 --got 0.5,0x1.000006p0", 1, "got 1.0000004 (3 ULP)"),
        ("rsqrt --type f16 -a 1 --got 0x1.004p0", 0, "1 ULP"),
        ("rsqrt --type f16 -a 1 --got 0x1.008p0", 1, "2 ULP"),
        ("exp -a 0 --got 0x1.000002p0", 1, "beyond any bound"),
        ("log -a -1 --got 177.45", 1, "expected nan"),
        ("exp --type u8 --qa 1,0 -a 2 --got 8", 1, "expected 7, got 8"),
        ("less -a 1,3 -b 2 --got 1,0", 1, "expected 255, got 1"),
        ("less -a 1,3 -b 2 --got 1,0 --true-value 1", 0, "conforms"),
        ("less -a 1,3 -b 2 --got 255,0 --true-value 1", 1, "expected 1, got 255"),
    ],
)
def test_verdicts(ew, arguments, status, text):
    done = ew.run("verify", arguments)
    assert done.returncode == status, done.stderr
    assert text in done.stdout


@pytest.mark.parametrize("option", ["", "--true-value 1", "--true-value 255"])
def test_a_bool_file_is_the_result_of_a_comparison(ew, option):
    assert ew.run("verify greater -a", A, "-b 7 --got", A > 7, option).returncode == 0
    assert ew.run("verify greater -a", A, "-b 7 --got", A >= 7, option).returncode == 1


def test_a_named_type_converts_the_output_too(ew):
    a = np.array([1, 2])
    assert ew.run("verify neg --type s8 -a", a, "--got", -a).returncode == 0
    assert "-200 at [1]" in ew.refusal("verify", "neg --type s8 -a", a, "--got", a * -100)


@pytest.mark.parametrize(
    ("got", "option", "message"),
    [
        (A.T, "", "has shape [6,5], but the output has shape [5,6]"),
        (A.ravel(), "", "has shape [30]"),
        ("1,2", "", "--got has shape [2]"),
        (A.astype("f2"), "", "holds float16, but the output of abs/f32 is f32"),
        (A > 0, "--type f32", "holds bool"),
        (A, "--contract strikt", "did you mean 'strict'"),
        (A, "--true-value 2", "--true-value"),
    ],
)
def test_what_cannot_be_judged_is_refused(ew, got, option, message):
    assert message in ew.refusal("verify", "abs -a", A, "--got", got, option)
