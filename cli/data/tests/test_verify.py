"""`ewcheck verify` on outputs that NumPy computed."""

import re
from pathlib import Path

import numpy as np
import pytest

A = np.arange(1, 31, dtype="f4").reshape(5, 6)


def test_an_exact_output_conforms(ew):
    done = ew.run("verify div -a", A, "-b", A[0], "--got", np.asfortranarray(A / A[0]))
    assert (done.returncode, done.stdout) == (
        0,
        "div/f32 [5,6] conforms to strict: 0 of 30 elements mismatch\n",
    )


def test_mismatches_are_counted_and_the_first_are_shown(ew):
    done = ew.run("verify min -a", A, "-b 8 --got", A)
    lines = done.stdout.splitlines()
    assert done.returncode == 1
    assert lines[0] == "min/f32 [5,6] does not conform to strict: 22 of 30 elements mismatch"
    assert lines[1] == "  at [1,2]: a = 9, b = 8, expected 8, got 9"
    assert lines[11] == "  and 12 more"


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
        (A, "--fail-on egde", "did you mean 'edge'"),
        (A, "--true-value 2", "--true-value"),
    ],
)
def test_what_cannot_be_judged_is_refused(ew, got, option, message):
    assert message in ew.refusal("verify", "abs -a", A, "--got", got, option)


HALVES = "--type u8 --qa 0.5,0 --qo 1,0"


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (f"add -a 2 -b 2 {HALVES} --got 3", 0),
        (f"add -a 2 -b 2 {HALVES} --got 4", 1),
        ("add --type u8 -a 2 -b 2 --got 5", 1),
        ("rsqrt -a 1 --got 0x1.000008p0", 0),
        ("rsqrt -a 1 --got 0x1.00000ap0", 1),
        ("min -a 1 -b 2 --got 0x1.000002p0", 1),
        ("neg -a 0 --got 0", 0),
        ("mul -a 1e-20 -b 1e-20 --got 0", 0),
        ("mul -a 1e-40 -b 1e20 --got 0", 0),
        ("mul -a 1e-30 -b 1 --got 0", 1),
        ("mul -a 1e-40 -b 1 --got 1", 1),
        ("greater -a 1e-40 -b 0 --got 0", 0),
        ("max -a 1 -b nan --got 1", 1),
        ("sin -a 0,1e9 --got 0,7", 0),
        ("sin -a 1e9 --got 7", 2),
    ],
)
def test_the_inference_contract(ew, arguments, status):
    assert ew.run("verify", arguments).returncode == 1
    assert ew.run("verify", arguments, "--contract inference").returncode == status


@pytest.mark.parametrize(
    ("arguments", "passes", "fails"),
    [
        ("exp -a 0x1p-30", "0x1.00002p0", "0x1.000022p0"),
        ("exp -a 0,21", "1,0", "0,0"),
        ("log -a 1,0", "0,-inf", "0,0"),
        ("add -a 1,0x1p-149 -b 0", "0x1.000008p0,0x1p-149", "0x1.00000ap0,0x1p-149"),
        ("add -a 0x1p-127 -b 0", "0x1p-127", "0"),
        ("sub -a 1 -b 1", "0", "-0"),
        ("mul --type f16 -a 1 -b 1", "1.25", "1.5"),
        ("div --type s16 -a 4,4 -b 2,0", "2,9", "3,9"),
        ("add --type u8 --type-b s16 --overflow saturate -a 1 -b 1", "5", "6"),
        ("add --type qasymm8 -a 1 -b 1", "4", "5"),
    ],
)
def test_a_contract_of_version_one_keeps_its_meaning(ew, arguments, passes, fails):
    sample = Path(__file__).with_name("contract-v1.json")
    for got, status in [(passes, 0), (fails, 1)]:
        done = ew.run("verify", arguments, f"--got={got} --contract", sample)
        assert done.returncode == status, done.stderr
        assert "to première:" in done.stdout


def test_a_contract_file_as_users_save_it(ew):
    rules = '{"op": "add", "ulp": 9}, // why\r\n{"type": ["f32"], "ulp": 1, "a": [0.1, 2]}'
    (ew.folder / "c.json").write_text(f'\ufeff{{"name": "ours", "rules": [{rules}]}}')
    done = ew.run("verify add -a 1,3 -b 0 --got 0x1.000002p0,0 --contract c.json")
    assert "conforms to ours: 0 of 1 elements" in done.stdout
    assert "not judged: 1" in done.stdout
    assert ew.run("verify add -a 0.1 -b 0 --got 0.11 --contract c.json").returncode == 1
    assert ew.run("verify add -a 1 -b 0 --got 0x1.000004p0 --contract c.json").returncode == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"rules": [{"ulps": 1}]}', "did you mean 'ulp'"),
        ('{"rules": [{"op": "ad"}]}', "did you mean 'add'"),
        ('{"rules": [{"ulp": -1}]}', "not negative"),
        ('{"rules": [{"op": "add", "type": "u8", "ulp": 1}]}', "applies to none"),
        ('{"rules": [{"op": "pow", "type": "u8"}]}', "no cell"),
        ('{"rules": [{"a": [0.2, 0.8]}]}', "no s8 value"),
        ('{"name": "strict", "rules": []}', "a name of its own"),
        ('{"format": "ewcheck-contract", "version": 2}', "up to version 1"),
    ],
)
def test_a_bad_contract_is_refused(ew, text, message):
    (ew.folder / "c.json").write_text(text)
    assert message in ew.refusal("verify", "abs -a 1 --got 1 --contract c.json")


@pytest.mark.parametrize(
    ("arguments", "diagnoses"),
    [
        ("round -a 2.5,-0.5,1.2 --got 3,-1,1", ["only at ties; half_away would match"]),
        (f"add -a 2,1 -b 3,1 {HALVES} --got 3,1", ["half_away or half_up would match"]),
        ("sub -a 1,2,nan -b 3,7,1 --got 2,5,nan", ["operands swapped"]),
        ("less -a 1,5 -b 3,4 --got 0,255", ["operands swapped"]),
        ("less -a 1 -b 3 --got 1", ["true is the other of 1 and 255"]),
        ("max -a 1,2,0 -b nan,inf,-0 --got 1,2,-0", ["on NaN", "on infinity", "sign of zero"]),
        ("abs -a 1e-40,1 --got 0,1", ["only on subnormals, as if they were flushed"]),
        ("add --type u8 -a 200,1 -b 100 --got 255,101", ["other overflow policy would match"]),
        ("abs -a 1,1,1,1,1,1,1,1,1 --got 1,1,1,1,1,1,1,1,5", ["only in the tail"]),
    ],
)
def test_diagnoses(ew, arguments, diagnoses):
    lines = ew.run("verify", arguments).stdout.splitlines()
    found = [line for line in lines if line.startswith("diagnosis")]
    assert len(found) == len(diagnoses), lines
    assert all(text in line for text, line in zip(diagnoses, found, strict=True)), found


def test_diagnoses_come_worst_first(ew):
    printed = ew.run("verify max -a 0,1e-40 -b -0,0 --got -0,0").stdout
    assert re.findall(r"severity (\w+)", printed) == ["edge", "rounding"]


@pytest.mark.parametrize(
    ("got", "failing"),
    [
        ("0,nan,3", []),
        ("-0,nan,3", ["rounding"]),
        ("-0,1,3", ["edge", "rounding"]),
        ("0,nan,7", ["wrong", "edge", "rounding"]),
    ],
)
def test_a_mismatch_below_fail_on_is_shown_and_does_not_fail(ew, got, failing):
    for least in ("unsafe", "wrong", "edge", "rounding"):
        done = ew.run(f"verify max -a 0,1,2 -b -0,nan,3 --got {got} --fail-on {least}")
        assert done.returncode == (least in failing)
        assert ("does not conform" in done.stdout) == bool(failing)
        assert ("does not fail" in done.stdout) == (bool(failing) and least not in failing)
