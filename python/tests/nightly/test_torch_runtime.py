"""The back ends `torch` and `torch-cuda`."""

import json
import subprocess
import sys

import numpy as np
import pytest

torch = pytest.importorskip("torch")


def sweep(ew, options, backend="torch"):
    common = f"run --backend {backend} --skip-large --jobs 1 --json out.json"
    done = ew.run(common, options, timeout=600)
    assert done.returncode in (0, 1), done.stderr
    assert "Warning" not in done.stderr
    (results,) = json.loads((ew.folder / "out.json").read_text())["backends"]
    return results


def counts(results):
    return {cell["cell"]: cell["counts"] for cell in results["cells"]}


def test_importing_starts_no_thread_and_opens_no_device():
    script = """
import os, torch
before = len(os.listdir("/proc/self/task"))
import ewcheck._runtimes.torch
assert len(os.listdir("/proc/self/task")) == before and not torch.cuda.is_initialized()
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_whole_sweep_finds_nothing_that_the_wrapper_could_cause(ew):
    results = sweep(ew, "--contract inference")
    assert results["version"] == torch.__version__
    checked = {name for name, count in counts(results).items() if count["passed"]}
    assert len(checked) >= 380
    assert {"add/u8.s16.s16", "div/s64", "cast/qasymm8.f32", "tanh/qasymm8_signed"} <= checked
    for finding in results["findings"]:
        op, type = finding["cell"].split("/")
        assert "f" in type or "qasymm8" in type, finding
        assert finding["severity"] in ("edge", "rounding") or op == "prelu", finding


def test_exact_ops_pass_on_several_threads(ew):
    results = sweep(ew, "--op add,div,less --type f32,bf16")
    assert results["findings"] == []
    assert [count["unsupported"] for count in counts(results).values()] == [0] * 6
    done = ew.run("run --backend torch --case add/f32/100003,100003/ordinary/threads=2")
    assert (done.returncode, "1 passed" in done.stdout) == (0, True)


def test_a_type_that_pytorch_lacks_is_declined(ew):
    try:
        torch.ones(2, dtype=torch.uint16) + torch.ones(2, dtype=torch.uint16)
    except RuntimeError:
        assert "lacks these types" in ew.refusal("eval", "add --backend torch --type u16 -a 1 -b 1")
    else:
        assert ew.printed("add --backend torch --type u16 -a 1,2 -b 1") == "[2, 3]"


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("div --type s32 -a 1 -b 0", "division by zero"),
        ("div --type s32 -a -2147483648 -b -1", "most negative"),
        ("add --type s8 --overflow saturate -a 1 -b 2", "do not saturate"),
        ("add --type u8 --out-type s16 -a 200 -b 200", "compute in u8"),
        ("cast --type f32 --out-type s8 -a 128", "cannot hold"),
        ("add --type u8 -a 1 -b 2 --qa 1,0 --qb 1,0 --qo 1,0 --clamp 0,6", "is a ReLU"),
        ("relu --type u8 -a 1 --qa 1,0 --qo 2,0", "keeps its input's scale"),
        ("prelu -a 1 -b 1,2", "one for each channel"),
    ],
)
def test_what_pytorch_defines_otherwise_is_declined(ew, options, reason):
    assert reason in ew.refusal("eval", options, "--backend torch")


def test_a_relu_is_fused_into_quantized_add(ew):
    results = sweep(ew, "--op add --type s8 --qa 1,0 --qb 1,0 --qo 1,3 --clamp 0,inf")
    assert results["findings"] == []
    assert results["cells"][0]["kernels"] == ["torch.ops.quantized.add_relu"]


@pytest.mark.parametrize("slopes", [(), (4,), (3, 1), (2, 1, 1), (3, 4), (2, 3, 4)])
def test_prelu_takes_its_slopes_along_any_run_of_axes(ew, slopes):
    a = np.arange(-20, 4, dtype=np.float32).reshape(2, 3, 4)
    b = np.random.default_rng(0).random(slopes, np.float32)
    got = ew.eval("prelu --backend torch -a", a, "-b", b)
    assert got.tolist() == np.where(a < 0, a * b, a).tolist()


def test_bench_times_a_quantized_op(ew):
    options = "--op mul --type qasymm8 --contract inference --repetitions 3"
    done = ew.run("bench --backend torch", options)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "torch.ops.quantized.mul" in done.stdout


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has a CUDA device")
def test_torch_cuda_says_why_it_is_unavailable(ew):
    message = ew.refusal("run", "--backend torch-cuda --op add")
    assert "torch-cuda is unavailable: PyTorch cannot use the device 'cuda': " in message


@pytest.mark.skipif(not torch.cuda.is_available(), reason="this machine has no CUDA device")
def test_torch_cuda_adds_exactly(ew):
    results = sweep(ew, "--op add --type f32", "torch-cuda")
    assert results["device"] == torch.cuda.get_device_name()
    assert results["findings"] == []
    assert counts(results)["add/f32"]["passed"] > 100
