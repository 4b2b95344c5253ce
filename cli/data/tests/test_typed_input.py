"""Lists as people type and paste them."""

import re

import numpy as np
import pytest


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("1 2", "1,2"),
        ("-1\t-2\r\n3,", "-1,-2,3"),
        ("[1. 2.]", "1,2"),
        ("(1, 2)", "1,2"),
        ("{1.5f, -inf, 0x1p1f, 0xf}", "1.5,-inf,2,15"),
        ("array([1., 2.], dtype=float32)", "1,2"),
        ("np.array([1, 2], np.float64)", "1,2"),
        ("[np.float32(1.5), np.float32(nan)]", "1.5,nan"),
        ("[array([1., 2.]), array([3., 4.])]", "[[1,2],[3,4]]"),
        ("tensor([1., 2.])", "1,2"),
        ("tensor(2.)", "2"),
        ("tensor([[1.],\n        [2.]], device='cuda:0', grad_fn=<AddBackward0>)", "[[1],[2]]"),
        ("tf.Tensor([[1. 2.]], shape=(1, 2), dtype=float32)", "[[1,2]]"),
        ("\u22121.5e\u22123,\u00a0\u2212\u221e", "-1.5e-3,-inf"),
        ("-nan(ind) 1", "nan,1"),
    ],
)
def test_a_list_reads_like_its_clean_form(ew, typed, clean):
    assert ew.printed("neg -a", [typed]) == ew.printed("neg -a", clean)


@pytest.mark.parametrize("show", [str, repr])
def test_what_numpy_prints_reads_back(ew, show):
    a = (np.arange(2 * 3 * 30, dtype="f4").reshape(2, 3, 30) - 50) / 4
    a[0, 0, :2] = np.nan, -np.inf
    np.testing.assert_array_equal(ew.eval("neg -a", [show(a)]), -a, strict=True)
    refusal = ew.refusal("eval", "neg -a", [show(np.zeros(5000, "f4"))])
    assert "'...' in place of some elements" in refusal


def test_a_printed_dtype_counts_as_a_files_does(ew):
    assert ew.printed("add -a", ["array([200], dtype=uint8)"], "-b 100") == "[44]"
    half = ["tensor([1.], dtype=torch.float16)"]
    assert ew.eval("add -a 1 -b", half).dtype == "f2"
    assert ew.eval("neg --type f32 -a", half).dtype == "f4"
    assert "holds float16" in ew.refusal("verify", "abs -a 1 --got", half)
    for got, status in [("array([ True, False])", 0), ("[False False]", 1)]:
        assert ew.run("verify less -a [[1],[3]] -b 2 --got", [got]).returncode == status


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1 - 2", '"-" is not a number'),
        ("sqrt(2)", '"sqrt(2)" is not a number'),
        ("array(1, 2)", "a ')' is missing"),
        ("array([1], dtype=float32", "a ')' is missing"),
        ("[1 2)", "a ']' is missing"),
        ("1 2]", "']' closes no bracket"),
        ("[1 [2]]", "rows differ"),
        (" ", "blank"),
        ("array(" * 10000, "limit of 8"),
        ("bits:0x3c00", "no bit pattern of f32, which has 8 hex digits"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_list_is_refused(ew, typed, message):
    assert message in ew.refusal("eval", "neg -a", [typed])


@pytest.mark.parametrize(
    ("kind", "typed", "as_bits", "as_number"),
    [
        ("f32", "0x3f800000", 1, 1065353216),
        ("f32", "-0X3F800000", -1, -1065353216),
        ("f32", "0x00000001", 2.0**-149, 1),
        ("f16", "0x3c00", 1, 15360),
    ],
)
def test_hex_of_a_floats_width_needs_a_spelling(ew, kind, typed, as_bits, as_number):
    command = f"neg --type {kind} -a"
    refusal = ew.refusal("eval", command, f"0,{typed}")
    spellings = re.search(
        r"at \[1\] has two meanings: write (\S+) .* or (\S+) for", refusal
    ).groups()
    assert (-ew.eval(command, ",".join(spellings))).tolist() == [as_bits, as_number]


def test_other_hex_keeps_its_meaning(ew):
    assert ew.printed("abs -a 0x3c00,0x1.000000p0") == "[15360, 1]"
    assert ew.printed("add --type s32 -a 0x3f800000,bits:0xffffffff -b 0") == "[1065353216, -1]"
    done = ew.run("run --backend reference --case exp/f32/1/constant/a=0x3f800000")
    assert "worst of exp/f32: a = 1 (0x3f800000)" in done.stdout


def test_scales_are_read_as_lists_are(ew):
    command = "add --type s8 -a 1 -b 1 --qo 1,0 --qa"
    for typed in ("0.5, \u22123", "(0.5, -3)", "bits:0x3f000000,-3"):
        assert ew.printed(command, [typed]) == "[4]"
    assert "--qa: the scale 0x3f000000 has two meanings" in ew.refusal(
        "eval", command, "0x3f000000,0"
    )


def test_a_far_name_gets_the_known_ones_and_no_guess(ew):
    for arguments in ("eval mish -a 1", "run --op mish", "run --backend tensorrt", "frobnicate"):
        done = ew.run(arguments)
        assert done.returncode == 2
        assert "Known: " in done.stderr and "did you mean" not in done.stderr
