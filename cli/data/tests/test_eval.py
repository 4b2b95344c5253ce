"""Lists, op options and refusals of `ewcheck eval`."""

import numpy as np
import pytest


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        ("neg -a -1,2.5,nan,-inf,0", "[1, -2.5, nan, inf, -0]"),
        ("add -a -inf -b -.5,+1e3", "[-inf, -inf]"),
        ("abs -a 0.1,0x1p-149", "[0.1, 1e-45]"),
        ("abs -a 1.00000005960464477539062500000001", "[1.0000001]"),
        ("abs --type f16 -a 65519", "[65504]"),
        ("abs -a []", "[]"),
        ("sub -a [[1],[2]] -b [[10,20,30]]", "[[-9, -19, -29],\n [-8, -18, -28]]"),
        ("abs -a [[[1],[2]],[[3],[4]]]", "[[[1],\n  [2]],\n [[3],\n  [4]]]"),
        ("less -a 1,nan -b 2", "[255, 0]"),
        ("add --type u32 -a 4294967295 -b 0,1", "[4294967295, 0]"),
        ("add --type u8 -a 200 -b 100 --overflow saturate", "[255]"),
        ("add --type u8 -a 200 -b 100 --out-type s16", "[300]"),
        ("add --type u8 --type-b s16 -a 200 -b -1000", "[-800]"),
        ("add --type u8 -a 2 -b 3 --qa 0.5,0 --qo 1,0", "[2]"),
        ("add --type qasymm8 -a 2 -b 3 --qa 0.5,0 --qo 1,0 --rounding half_away", "[3]"),
        ("add --type s8 -a -1 -b 4 --qa 1,-3 --qb 0.5,0", "[1]"),
        ("equal --type s16 -a 1,2 -b 2 --qa 1,0 --qb 0.5,0", "[255, 0]"),
    ],
)
def test_lists(ew, arguments, printed):
    assert ew.printed(arguments) == printed


def test_what_is_printed_reads_back(ew):
    a = np.random.default_rng(1).integers(0, 2**32, (2, 3, 40), "u4").view("f4")
    np.testing.assert_array_equal(ew.eval("neg -a", [ew.printed("neg -a", a)]), a, strict=True)
    assert ew.printed("neg -a", np.array(2, "f4")) == "-2"


def test_where_types_come_from(ew):
    u8, s16 = np.array([200], "u1"), np.array([100], "i2")
    assert ew.eval("add -a", u8, "-b 100").dtype == "u1"
    assert ew.eval("add -a 100 -b", s16).dtype == "i2"
    assert ew.printed("add -a", u8, "-b", s16) == "[300]"
    assert ew.printed("add --type u8 -a 200 -b", s16) == "[300]"
    assert ew.printed("add --type u8 -a", s16 * 2, "-b", s16) == "[44]"
    assert ew.eval("add --type f16 -a", u8, "-b", s16).dtype == "f2"
    assert ew.printed("add --qa 1,0 -a", u8, "-b", u8) == "[255]"
    assert "u8 with f32" in ew.refusal("eval", "add -a", u8, "-b", u8.astype("f4"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ad -a 1 -b 1", "did you mean 'add'"),
        ("neg -a 1 --type F32", "did you mean 'f32'"),
        ("neg -a 1 --backend referense", "did you mean 'reference'"),
        ("neg -a 1 --overflow sat", "saturate"),
        ("neg -a 1 --rounding halfup", "did you mean 'half_up'"),
        ("add -a 1", "b is missing"),
        ("neg -a 1 -b 1", "b was given"),
        ("neg -a 1 --type-b f32", "do not apply"),
        ("pow --type u8 -a 1 -b 1", "pow is not defined for u8"),
        ("add -a 1,2 -b 1,2,3", "shapes [2] and [3] do not broadcast"),
        ("neg -a 1,two", '"two" is not a number'),
        ("neg -a 1,,2", '"" is not a number'),
        ("neg -a [[1],[2,3]]", "rows differ"),
        ("neg -a [1,2", "a ']' is missing"),
        ("neg -a [[[[[[[[[1]]]]]]]]]", "limit of 8"),
        ("neg -a 1e39", "1e39 at [0] does not fit f32"),
        ("neg --type f16 -a 65520", "does not fit f16"),
        ("neg --type s8 -a 1,1.5", "1.5 at [1] does not fit s8"),
        ("add --type u8 -a 1 -b -1", "-b: the value -1"),
        ("neg -a 1 --qa 1,0", "not f32"),
        ("neg --type u8 -a 1 --qa 0,0", "scale 0 is not"),
        ("neg --type u8 -a 1 --qa -1,0", "scale -1 is not"),
        ("neg --type u8 -a 1 --qa 1,0 --qo nan,0", "output: scale nan"),
        ("neg --type u8 -a 1 --qa 1,256", "zero point 256"),
        ("neg --type u8 -a 1 --qa 1,0.5", "whole zero point"),
        ("neg --type u8 -a 1 --qa 1", "whole zero point"),
        ("neg --type u8 -a 1 --qo 1,0", "need --qa"),
        ("less --type u8 -a 1 -b 1 --qa 1,0 --qo 1,0", "--qo does not apply"),
        ("neg -a 1,2,3 --max-memory 11", "12 bytes, over the --max-memory limit of 11"),
        ("neg -a 1 --max-memory -1", "--max-memory"),
        ("neg -a 1 --threads 0", "--threads"),
    ],
)
def test_refusals(ew, arguments, message):
    assert message in ew.refusal("eval", arguments)


def test_a_huge_result_is_refused_before_any_data_is_read(ew):
    # Reading would stop at the first value, which does not fit.
    column = np.full((2**20, 1), 0.1, "f2")
    refusal = ew.refusal("eval", "add --type s32 -a", column, "-b", column.T)
    assert "the result, s32 [1048576,1048576], takes 4398046511104 bytes" in refusal


def test_outputs_that_cannot_be_written(ew):
    done = ew.run("eval neg -a 1 -o gone/out.npy")
    assert done.returncode == 2
    assert "cannot write gone/out.npy" in done.stderr
    with open("/dev/full", "w") as full:
        assert ew.run("eval neg -a 1", stdout=full).returncode == 2


def test_an_input_is_never_overwritten(ew):
    path = ew.save(np.ones(2, "f4"))
    for inputs in (["-a", path, "-b 1"], ["-a 1 -b", path]):
        done = ew.run("eval add", *inputs, "-o", path.name)
        assert (done.returncode, np.load(path).tolist()) == (2, [1, 1])
        assert "two purposes" in done.stderr


def test_standard_output_as_a_path_adds_to_a_log(ew):
    log = ew.folder / "log"
    log.write_bytes(b"before")
    with log.open("ab") as stream:
        assert ew.run("eval neg -a 1 -o /dev/stdout", stdout=stream).returncode == 0
    assert log.read_bytes().startswith(b"before\x93NUMPY")
