"""`eval` on activations, casts, `select`, clamps and the types bf16, s64 and bool."""

import numpy as np
import pytest

ANSWERS = {
    "sigmoid -a -100,-1000,1000": "[3.8e-44, 0, 1]",
    "gelu -a -4.6042657,-10,-inf": "[-9.529074e-06, -7.619853e-23, -0]",
    "elu -a -0.00054352684": "[-0.00054337917]",
    "elu -a -inf,2 --alpha 0.5": "[-0.5, 2]",
    "silu -a -inf": "[-0]",
    "hard_swish -a -inf,-4,1.5": "[-0, -0, 1.125]",
    "tanh -a -8.581804": "[-0.99999994]",
    "sqrt -a 9e37,inf,-0": "[9.486833e+18, inf, -0]",
    "relu -a nan,-0": "[nan, 0]",
    "leaky_relu -a -100,3": "[-1, 3]",
    "leaky_relu -a -3 --alpha 0.1 --type bf16": "[-0.30078125]",
    "copysign -a 1,-1 -b -nan,0 --type f16": "[-1, 1]",
    "sub -a 1 -b 10,-10 --clamp 0,6": "[0, 6]",
    "add -a nan,-0 -b -0 --clamp 0,inf": "[nan, 0]",
    "add -a 100 -b 100 --type s8 --clamp -9,1000": "[-9]",
    "clamp -a 1,200 --type u8 --qa 0.1,3 --clamp 0,6": "[3, 63]",
    "clamp -a 9 --type u8 --qa 2,0 --clamp 0,5 --rounding half_up": "[3]",
    "clamp -a 0 --type s64 --clamp 9007199254740993,inf": "[9007199254740993]",
    "clamp -a 1 --type f16 --clamp 1e6,inf": "[inf]",
    "cast -a 16842753 --type s32 --out-type bf16": "[16908288]",
    "cast -a 5e9,-1.5,nan --out-type u32": "[4294967295, 0, 0]",
    "cast -a 1e30,-inf --out-type s64": "[9223372036854775807, -9223372036854775808]",
    "cast -a 2.5,nan --out-type qasymm8_signed --qo 1,0": "[2, 0]",
    "cast -a 130 --type u8 --qa 0.5,128 --out-type f16": "[1]",
    "cast -a 300 --type s16 --out-type u8": "[44]",
    "cast -a 300 --type s16 --out-type u8 --overflow saturate": "[255]",
    "cast -a nan,-0,256 --out-type bool": "[1, 0, 1]",
    "cast -a 255,0 --type bool --out-type s32": "[1, 0]",
    "add -a 9007199254740993 -b 2 --type s64": "[9007199254740995]",
    "xor -a 1,2,0 -b 1 --type bool": "[0, 0, 1]",
    "not -a 0,255 --type bool": "[1, 0]",
    "not -a 0 --type s8": "[-1]",
    "select -a 1 -b nan -c 1,0,255": "[1, nan, 1]",
}

REFUSALS = {
    "exp -a 1 --clamp 0,1": "exp takes no clamp",
    "relu -a 1 --alpha 1": "relu takes no alpha",
    "elu -a 1 --alpha inf": "alpha is not a finite f32",
    "leaky_relu -a 1 --type f16 --alpha 1e5": "alpha is not a finite f16",
    "clamp -a 1 --clamp 6": "a low and a high bound",
    "clamp -a 1 --clamp 6,0": "above the high one",
    "clamp -a 1 --clamp 0,-0": "above the high one",
    "clamp -a 1 --clamp nan,0": "is NaN",
    "clamp -a 1 --type u8 --clamp 0.5,3": "whole numbers",
    "cast -a 1": "--out-type",
    "cast -a 1 --type s8 --out-type qasymm8": "not defined for s8 into qasymm8",
    "select -a 1 -b 2": "c is missing",
    "select -a 1 -c 1": "b is missing",
    "add -a 1 -b 2 -c 1": "only select takes -c",
}


@pytest.mark.parametrize("command", ANSWERS)
def test_the_right_answer(ew, command):
    assert ew.printed(command) == ANSWERS[command]


@pytest.mark.parametrize("command", REFUSALS)
def test_a_bad_parameter_is_named(ew, command):
    assert REFUSALS[command] in ew.refusal("eval", command)


def test_files_of_the_types_that_numpy_spells_otherwise(ew):
    truths = np.array([True, False])
    assert ew.eval("not -a", truths).tolist() == [False, True]
    assert ew.eval("add -a", truths, "-b", truths).dtype == np.uint8
    assert ew.eval("neg -a", np.array([2**62 + 1])).tolist() == [-(2**62) - 1]
    assert ew.printed("select -a 1 -b 2 -c", np.uint8([255, 0])) == "[1, 2]"
    got = ew.eval("neg -a", np.uint16([0x3FC0]).view("V2"))
    assert (got.dtype, got.tolist()) == (np.float32, [-1.5])
    assert ew.run("verify neg --type bf16 -a 1.5 --got", got).returncode == 0
    assert "does not fit bf16" in ew.refusal("eval", "neg --type bf16 -a", np.float32([1.001]))


def test_inference_tells_the_two_forms_of_gelu_apart(ew):
    x = np.linspace(-5, 5, 101, dtype=np.float32)
    got = 0.5 * x * (1 + np.tanh(np.float32(0.7978846) * (x + np.float32(0.044715) * x**3)))
    for op, status in (("gelu_tanh", 0), ("gelu", 1)):
        assert ew.run("verify --contract inference", op, "-a", x, "--got", got).returncode == status


def test_inference_does_not_judge_what_a_cast_cannot_hold(ew):
    cast = "verify cast --out-type u8 -a nan,256,-1,255.9,-0.9 --got"
    assert ew.run(cast, "9,9,9,255,0 --contract inference").returncode == 0
    assert ew.run(cast, "9,9,9,0,0 --contract inference").returncode == 1
    assert ew.run(cast, "9,9,9,255,0").returncode == 1
