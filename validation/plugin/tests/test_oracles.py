"""The built-in oracles, as someone who ports TFLite uses them."""

from pathlib import Path

import pytest
from ew_fixture import compile_plugin

SWEEP = "run --op mul --type qasymm8_signed --skip-large --plugin k.so"
# The product is a quarter of a step, which two roundings make a whole one.
QUARTER = "mul -a 1 -b 1 --type s8 --qa 1,0 --qo 4,0"


def build(ew, *flags):
    compile_plugin(Path(__file__).with_name("tflite_port.c"), ew.folder / "k.so", *flags)


@pytest.mark.parametrize(
    ("flags", "own", "other"),
    [([], "tflite", "tflite-single"), (["-DSINGLE"], "tflite-single", "tflite")],
)
def test_a_port_matches_its_own_oracle_and_no_other(ew, flags, own, other):
    build(ew, *flags)
    statuses = [ew.run(SWEEP, "--against", name).returncode for name in (own, other, "reference")]
    assert statuses == [0, 1, 1]


def test_eval_and_verify_take_an_oracle_which_ignores_the_rounding_mode(ew):
    for mode in "half_even", "half_up":
        assert ew.printed(QUARTER, "--backend tflite --rounding", mode) == "[1]"
    assert ew.printed(QUARTER, "--backend tflite-single") == "[0]"
    assert ew.run("verify", QUARTER, "--got 1").returncode == 1
    assert ew.run("verify", QUARTER, "--got 1 --against tflite").returncode == 0
    wrong = ew.run("verify", QUARTER, "--got 0 --against tflite")
    assert wrong.returncode == 1
    assert "strict against tflite" in wrong.stdout
    assert "expected 1, got 0" in wrong.stdout
    less = "verify less -a 1,3 -b 2 --type s8 --qa 0.5,0 --against tflite --got 1,0 --true-value 1"
    assert ew.run(less).returncode == 0


def test_a_cell_that_an_oracle_lacks_is_no_pass(ew):
    assert "TFLite's arithmetic" in ew.refusal("verify", "add -a 1 -b 1 --got 2 --against tflite")
    done = ew.run("run --backend reference --op add --type f32 --against tflite")
    assert done.returncode == 2
    assert "nothing could be checked" in done.stderr


def test_a_plugin_keeps_a_name_that_an_oracle_took_later(ew):
    build(ew, '-DNAME="tflite"', "-DSINGLE")
    assert ew.printed(QUARTER, "--plugin k.so --backend tflite") == "[0]"
    assert ew.printed(QUARTER, "--plugin k.so --backend tflite@0") == "[1]"
    assert "FAIL tflite/mul/qasymm8_signed/" in ew.run(SWEEP, "--against tflite@0").stdout


@pytest.mark.parametrize("name", ["auto", "sleef"])
def test_a_plugin_keeps_a_name_that_a_back_end_took_later(ew, name):
    build(ew, f'-DNAME="{name}"')
    assert ew.printed(QUARTER, "--plugin k.so --backend", name) == "[1]"
