"""The adapters call their libraries rightly: where a library is exact, the sweep finds nothing."""

import json
import os
import shutil

import numpy as np
import pytest

BUILT = os.environ["EW_ADAPTERS"].split(",")

EXACT = {
    "acl": "--op add --type f32,s16,s32",
    "xnnpack": "--op neg,abs,round --type f32",
    "eigen": "--op add,sub,mul,div,squared_diff,prelu,abs,equal,greater,less_equal"
    " --type f32,f16,u8,s16,u32",
}
CELLS = {"acl": 103, "xnnpack": 20, "eigen": 140}


@pytest.mark.parametrize("adapter", BUILT)
def test_exact_cells_pass_in_every_form(ew, adapter):
    done = ew.run("run --backend", adapter, EXACT[adapter])
    assert done.returncode == 0, done.stdout + done.stderr


def test_each_offers_its_librarys_cells(ew):
    offers = {row["name"]: row for row in json.loads(ew.run("list --json").stdout)["backends"]}
    for adapter in BUILT:
        assert sum(bool(cell["kernel"]) for cell in offers[adapter]["cells"]) == CELLS[adapter]


@pytest.mark.parametrize("adapter", BUILT)
def test_broadcasts_scales_and_threads_arrive(ew, adapter):
    random = np.random.default_rng(1)
    a = random.integers(-9, 9, (3, 1, 37)).astype(np.float32)
    for op, b in (("sub", a.reshape(3, 37)[:2] + 0.5), ("prelu", a[1, 0] + 9.5)):
        got = ew.eval(op, "-a", a, "-b", b, "--threads 2 --backend", adapter)
        np.testing.assert_array_equal(got, a - b if op == "sub" else np.where(a < 0, a * b, a))
    if adapter != "eigen":
        scales = "--type u8 --qa 2,1 --qb 4,2 --qo 1,3 --backend"
        assert ew.printed("sub -a 11,12 -b 3,4", scales, adapter) == "[19, 17]"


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
    done = ew.run("run --backend acl --skip-large", timeout=300)
    lines = done.stdout.splitlines()
    assert done.returncode == 1 and len(lines) <= 100
    for kind, cell in [
        ("wrong_value.near_ties.tail", "add/qasymm8"),
        ("wrong_value.nan.tail", "max/f32"),
        ("inaccurate.negative", "pow/f32"),
        ("inaccurate.zero", "log/f32"),
        ("inaccurate.negative", "log/f32"),
        ("inaccurate.magnitude", "sin/f32"),
        ("inaccurate.zero", "rsqrt/f32"),
    ]:
        assert any(line.startswith(f"FAIL {kind} in ") and cell in line for line in lines), kind
