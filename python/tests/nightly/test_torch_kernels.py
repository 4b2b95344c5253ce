"""Kernels on PyTorch's tensors: plain, compiled, and written in Triton."""

import os
import subprocess
import sys

import ewcheck
import numpy as np
import pytest
import torch
from ewcheck._device_memory import DeviceTensors
from ewcheck._errors import StrayWrite

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"

TRITON_SCRIPT = """
import sys
import ewcheck, triton, triton.language as tl

@triton.jit
def negate(x, y, count, STORED_EXTRA: tl.constexpr, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + at, tl.load(x + at, mask=at < count) * -1.0, mask=at < count + STORED_EXTRA)

def launcher(extra):
    def neg(a, out):
        if a.numel():
            negate[(triton.cdiv(a.numel(), 256),)](a, out, a.numel(), extra, 256)
    return neg

for extra in 0, 1, -1:
    report = ewcheck.check(
        launcher(extra), op="neg", arrays="torch", device=sys.argv[1], strides=False, shape=[300]
    )
    print(*sorted({finding.cause for finding in report.findings}) or ["ok"])
"""


def test_a_function_of_tensors_gets_bf16_and_every_layout():
    report = ewcheck.check(lambda a, b: a * b, op="mul", type="bf16", arrays="torch", device=DEVICE)
    assert report.ok, report
    assert report.results["backends"][0]["cells"][0]["counts"]["unsupported"] == 0


def test_a_wrong_result_is_named():
    report = ewcheck.check(lambda a: (-a).float(), op="neg", type="bf16", arrays="torch")
    assert "dtype float32, and the output has dtype bfloat16" in report.findings[0].detail


def test_a_compiled_function_is_never_passed_uncompiled():
    @torch.compile(backend="eager")
    def wrong_when_uncompiled(a):
        return -a if torch.compiler.is_compiling() else a

    report = ewcheck.check(wrong_when_uncompiled, op="neg", arrays="torch", skip_large=True)
    assert report.ok, report
    (cell,) = report.results["backends"][0]["cells"]
    assert cell["counts"]["passed"] > 50
    assert "recompile_limit" in cell["declined"]


def test_the_default_compiler_is_swept():
    compiled = torch.compile(lambda a, b: a - b)
    options = {"arrays": "torch", "device": DEVICE, "strides": False, "shape": [37], "jobs": 1}
    assert ewcheck.check(compiled, op="sub", **options).ok


def test_a_mask_fault_in_a_triton_kernel_is_caught(tmp_path):
    pytest.importorskip("triton")
    (tmp_path / "script.py").write_text(TRITON_SCRIPT)
    environment = os.environ | ({"TRITON_INTERPRET": "1"} if DEVICE == "cpu" else {})
    done = subprocess.run(
        [sys.executable, "script.py", DEVICE],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.stdout.splitlines() == ["ok", "write_outside", "unwritten"], done.stderr


def test_a_device_that_is_absent_is_no_pass():
    with pytest.raises(ewcheck.Error, match="cannot use the device 'cuda:99'"):
        ewcheck.check(torch.neg, op="neg", arrays="torch", device="cuda:99")


def test_tensors_can_be_verified():
    x = torch.linspace(-2, 2, 9, dtype=torch.bfloat16, requires_grad=True)
    assert ewcheck.verify("neg", x, got=-x).ok
    assert not ewcheck.verify("neg", x, got=x).ok


@pytest.mark.parametrize("shape", [(), (0, 3), (4, 3)])
def test_copies_on_a_device_keep_strides_sharing_and_gaps(shape):
    memory = np.arange(100, dtype=np.int16)
    view = np.ndarray(shape, np.int16, memory, 6, (2, 10)[: len(shape)])
    before, values = memory.copy(), view.copy()
    copies = DeviceTensors([view], view, DEVICE)
    assert copies.inputs[0].tolist() == values.tolist()
    copies.inputs[0].neg_()
    copies.copy_back()
    assert view.tolist() == (-values).tolist()
    assert (memory != before).sum() == view.size


@pytest.mark.parametrize(("offset", "side"), [(5, "after"), (-1, "before")])
def test_a_write_beside_a_copy_is_seen(offset, side):
    copies = DeviceTensors([np.ones(5, np.float32)], np.ones(5, np.float32), DEVICE)
    copies.out.as_strided((1,), (1,), copies.out.storage_offset() + offset).zero_()
    with pytest.raises(StrayWrite, match=f"4 byte.s. {side} the output"):
        copies.copy_back()
