"""The adapters call their libraries rightly: where a library is exact, the sweep finds nothing."""

import json
import os
import shutil

import numpy as np
import pytest

SOURCES = os.environ["EW_ADAPTERS"].split(",")
BUILT = [source.removesuffix("_2022") for source in SOURCES]
WITH_ARITHMETIC = [adapter for adapter in BUILT if adapter != "sleef"]

EXACT = {
    "acl": [
        "--op add --type f32,s16,s32",
        "--op square --type f32",
        "--op and,or,xor,not,select --type u8,bool",
        "--op clamp --type qasymm8",
        "--op cast --type u16",
    ],
    "xnnpack": [
        "--op abs,round,copysign --type f32",
        "--op add,sub,mul,min,max,and,or,xor,not --type s32",
        "--op abs --type f16",
    ],
    "xnnpack_2022": [
        "--op neg,abs,round --type f32",
        "--op relu,clamp --type s8,u8,qasymm8,qasymm8_signed",
        "--op cast --type f16,qasymm8,qasymm8_signed",
        "--op sigmoid --type qasymm8 --qo 0.00390625,0",
    ],
    "eigen": [
        "--op squared_diff,prelu,abs,equal,greater,less_equal --type f32,f16,bf16,u8,s16,u32,s64",
        "--op add,sub,mul,div,relu,clamp,and,or,xor,not,select --type u8,s16,u32,s64,bool",
        "--op leaky_relu,square,floor,ceil,select --type f32,bf16",
        "--op cast --type u8,s16,bool",
    ],
    "sleef": ["--op exp,erf --type f32"],
}
CELLS = {"xnnpack": 182, "xnnpack_2022": 45, "eigen": 281, "sleef": 8}
ACL_CELLS = {"20": 157, "24": 156, "53": 203}  # By version. Debian's builds have no f16.


def listings(ew):
    return {row["name"]: row for row in json.loads(ew.run("list --json").stdout)["backends"]}


def has_recent_acl(ew):
    return not listings(ew)["acl"]["version"].startswith("20.")


def emulate(ew, cpu):
    """Under QEMU, chooses the CPU. Returns whether that was possible."""
    if "-cpu" in ew.program:
        ew.program[ew.program.index("-cpu") + 1] = cpu
    return "-cpu" in ew.program


@pytest.fixture(autouse=True)
def without_sve(ew):
    emulate(ew, "neoverse-n1")


@pytest.mark.parametrize(
    ("adapter", "selection"),
    [
        (adapter, cells)
        for adapter, source in zip(BUILT, SOURCES, strict=True)
        for cells in EXACT[source]
    ],
)
def test_exact_cells_pass_in_every_form(ew, adapter, selection):
    done = ew.run("run --backend", adapter, selection)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.skipif("eigen" not in BUILT, reason="its adapter was not built")
def test_eigens_float_arithmetic_is_exact_but_for_a_clamped_zeros_sign(ew):
    done = ew.run("run --backend eigen --op add,sub,mul,div --type f32,f16,bf16 --json o.json")
    assert done.returncode in (0, 1), done.stderr
    for finding in json.loads((ew.folder / "o.json").read_text())["backends"][0]["findings"]:
        assert {"only with a fused clamp", "only in the sign of zero"} <= set(finding["diagnosis"])


@pytest.mark.skipif("eigen" not in BUILT, reason="its adapter was not built")
def test_eigens_reciprocal_is_exact_until_version_5_refines_an_estimate(ew):
    got = ew.eval("reciprocal --backend eigen -a 3,-0.7")
    np.testing.assert_allclose(got, [1 / 3, -1 / 0.7], rtol=1e-6)
    if listings(ew)["eigen"]["version"].startswith("3."):
        assert ew.run("run --backend eigen --op reciprocal --type f32,bf16").returncode == 0


@pytest.mark.skipif("eigen" not in BUILT, reason="its adapter was not built")
def test_eigens_casts_from_s64_are_exact_until_version_5_rounds_twice_on_arm(ew):
    done = ew.run("run --backend eigen --op cast --type s64 --json o.json")
    assert done.returncode in (0, 1), done.stderr
    (results,) = json.loads((ew.folder / "o.json").read_text())["backends"]
    known = [] if results["version"].startswith("3.") else ["eigen/cast/s64.f32/wrong_value.slight"]
    assert [finding["key"] for finding in results["findings"]] in ([], known)


@pytest.mark.skipif("sleef" not in BUILT, reason="its adapter was not built")
def test_sleefs_functions_are_the_ones_that_their_ops_name(ew):
    a = np.linspace(0.1, 3, 37, dtype=np.float32)
    for op in "log", "sin", "cos", "atan", "tanh":
        np.testing.assert_allclose(ew.eval(op, "--backend sleef -a", a), ew.eval(op, "-a", a), 1e-6)
    np.testing.assert_allclose(ew.eval("pow --backend sleef -a", a, "-b", -a), a**-a, 1e-6)


def test_each_offers_its_librarys_cells(ew):
    offers = listings(ew)
    for adapter, source in zip(BUILT, SOURCES, strict=True):
        cells = ACL_CELLS[offers["acl"]["version"][:2]] if adapter == "acl" else CELLS[source]
        assert sum(bool(cell["kernel"]) for cell in offers[adapter]["cells"]) == cells


@pytest.mark.parametrize("adapter", WITH_ARITHMETIC)
def test_broadcasts_scales_and_threads_arrive(ew, adapter):
    random = np.random.default_rng(1)
    a = random.integers(-9, 9, (3, 1, 37)).astype(np.float32)
    for op, b in (("sub", a.reshape(3, 37)[:2] + 0.5), ("prelu", a[1, 0] + 9.5)):
        got = ew.eval(op, "-a", a, "-b", b, "--threads 2 --backend", adapter)
        np.testing.assert_array_equal(got, a - b if op == "sub" else np.where(a < 0, a * b, a))
    if adapter != "eigen":
        scales = "--type u8 --qa 2,1 --qb 4,2 --qo 1,3 --backend"
        assert ew.printed("sub -a 11,12 -b 3,4", scales, adapter) == "[19, 17]"


@pytest.mark.parametrize("adapter", WITH_ARITHMETIC)
def test_bounds_alpha_and_the_outputs_type_arrive(ew, adapter):
    def printed(arguments):
        return ew.printed(arguments, "--backend", adapter)

    assert printed("clamp -a -5,1.5,9 --clamp -1,2") == "[-1, 1.5, 2]"
    assert printed("leaky_relu -a -4,3 --alpha 0.25") == "[-1, 3]"
    assert printed("elu -a -50,3 --alpha 0.5") == "[-0.5, 3]"
    is_old_xnnpack = adapter == "xnnpack" and "xnnpack_2022" in SOURCES
    if adapter == "eigen" or is_old_xnnpack:
        assert printed("sub -a 1 -b 10,-10,-1 --clamp 0,6") == "[0, 6, 2]"
    if adapter != "eigen":
        assert printed("cast -a -1,2,999 --out-type qasymm8 --qo 0.5,10") == "[8, 14, 255]"
    if is_old_xnnpack:
        assert printed("add -a 1,3,9 -b 1 --type u8 --qa 1,0 --clamp 3,6") == "[3, 4, 6]"


@pytest.mark.skipif("xnnpack" not in BUILT, reason="its adapter was not built")
def test_scales_that_xnnpack_would_abort_on_are_declined(ew):
    selection = "--op add,sub,mul,leaky_relu,cast --type qasymm8 --skip-large --json o.json"
    assert ew.run("run --backend xnnpack", selection).returncode in (0, 1)
    assert "crash." not in (ew.folder / "o.json").read_text()


def test_an_adapter_without_its_module_says_what_it_needs(ew):
    ew.program[-1] = shutil.copy(ew.program[-1], ew.folder)
    assert "not built, and needs libxnnpack-dev" in ew.refusal("run", "--backend xnnpack")


@pytest.mark.skipif("xnnpack" not in BUILT, reason="its adapter was not built")
def test_a_kind_that_many_cells_share_is_printed_once(ew):
    selection = "run --backend xnnpack --op add,sub,mul --type f32"
    assert ew.run(selection).stdout.count("wrong_value.subnormal in") == 1
    assert ew.run(selection, "--all-findings").stdout.count("wrong_value.subnormal in") == 3


@pytest.mark.skipif("acl" not in BUILT, reason="its adapter was not built")
def test_unaimed_smoke_names_acls_known_faults_on_two_screens(ew):
    ops = "add,sub,mul,div,min,max,squared_diff,prelu,pow,rsqrt,exp,log,sin,round,neg,abs"
    comparisons = "equal,not_equal,greater,greater_equal,less,less_equal"
    done = ew.run(f"run --backend acl --skip-large --op {ops},{comparisons}", timeout=300)
    lines = done.stdout.splitlines()
    assert done.returncode == 1 and len(lines) <= 100
    for kind, cell in [
        ("wrong_value.a_broadcast", "add/qsymm16")
        if has_recent_acl(ew)
        else ("wrong_value.near_ties.tail", "add/qasymm8"),
        ("wrong_value.nan.tail", "max/f32"),
        ("inaccurate.negative", "pow/f32"),
        ("inaccurate.zero", "log/f32"),
        ("inaccurate.negative", "log/f32"),
        ("inaccurate.magnitude", "sin/f32"),
        ("inaccurate.zero", "rsqrt/f32"),
    ]:
        assert any(line.startswith(f"FAIL {kind} in ") and cell in line for line in lines), kind


@pytest.mark.skipif("acl" not in BUILT, reason="its adapter was not built")
def test_unaimed_smoke_names_the_swapped_scales_of_acls_sve2_kernel(ew):
    if not emulate(ew, "max,sme=off") or not listings(ew)["acl"]["version"].startswith("53."):
        pytest.skip("this needs QEMU, and a build of ACL that is known to have SVE2 kernels")
    done = ew.run("run --backend acl --skip-large --op add")
    assert "FAIL acl/add/qsymm16/wrong_value.a_broadcast in " in done.stdout
