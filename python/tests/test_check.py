"""`ewcheck.check`, on functions of NumPy arrays."""

import functools
import re
import subprocess
import sys
import threading
import types
from pathlib import Path

import ewcheck
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


def wrong_in_the_tail(a, b):
    out = np.array(a - b, order="C")
    if out.size % 8:
        out.reshape(-1)[-1] = 42
    return out


def test_a_finding_has_a_diagnosis_and_a_replay_line_that_works():
    report = ewcheck.check(wrong_in_the_tail, op="sub", skip_large=True)
    assert not report.ok
    (finding,) = report.findings
    assert finding.key.startswith("wrong_in_the_tail/sub/f32/wrong_value")
    assert finding.severity == "wrong"
    assert finding.diagnosis
    assert finding.examples[0].got.startswith("42")
    assert f"  replay: {finding.replay}\n" in report
    again = eval(finding.replay)
    assert [found.case_id for found in again.findings] == [finding.case_id]


def test_a_right_function_passes_even_if_the_caller_has_threads():
    stop = threading.Event()
    threading.Thread(target=stop.wait).start()
    try:
        report = ewcheck.check(lambda a, b: a + b, op="add", type=["u8"], require_all=True)
    finally:
        stop.set()
    assert report.ok, report
    assert report.findings == ()
    assert [cell["cell"] for cell in report.results["backends"][0]["cells"]] == ["add/u8"]


def test_an_option_that_is_given_is_fixed():
    def relu6(a):
        return np.clip(a, 0, 6)

    assert ewcheck.check(relu6, op="clamp", type="s8", clamp=(0, 6), shape=(3, 50))
    assert not ewcheck.check(relu6, op="clamp", type="s8", clamp=(0, 5), shape=(3, 50))


def test_a_function_that_declines_everything_is_no_pass():
    def declines(a):
        raise NotImplementedError("not today")

    with pytest.raises(ewcheck.Error, match="nothing could be checked: not today"):
        ewcheck.check(declines, op="neg")


def test_a_cell_that_is_declined_whole_is_no_pass():
    def floats_only(a):
        if a.dtype == np.int8:
            raise NotImplementedError("no integers")
        return -a

    with pytest.raises(ewcheck.Error, match="nothing could be checked in neg/s8: no integers"):
        ewcheck.check(floats_only, op="neg", type=["f32", "s8"], shape=[9])


def test_a_keyword_that_partial_has_bound_stays_bound():
    def leaky_relu(a, alpha):
        return np.where(a < 0, a * np.float32(alpha), a)

    half = functools.partial(leaky_relu, alpha=0.5)
    report = ewcheck.check(half, op="leaky_relu", shape=[9])
    assert report.ok, report
    assert "leaky_relu, only with alpha=0.5" in report
    assert not ewcheck.check(half, op="leaky_relu", alpha=0.25, shape=[9])


SIGN = -1


def negates(a):
    return a * np.int8(SIGN)


def test_a_change_to_the_functions_module_is_seen(monkeypatch):
    monkeypatch.setattr(sys.modules[__name__], "SIGN", 1)
    assert not ewcheck.check(negates, op="neg", type="s8", shape=[9])


LOCK = threading.Lock()


def uses_a_lock_of_its_module(a):
    with LOCK:
        return -a


def test_a_function_that_cannot_be_copied_is_imported():
    assert ewcheck.check(uses_a_lock_of_its_module, op="neg", shape=[9])


def test_a_module_that_cannot_be_imported_is_copied(monkeypatch):
    module = types.ModuleType("nowhere.kernels")
    module.__file__ = "/nowhere/kernels.py"
    exec("def neg(a): return -a", vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    assert ewcheck.check(module.neg, op="neg", shape=[9])


def test_a_comparison_in_uint8_must_give_255():
    assert not ewcheck.check(lambda a, b: (a < b).astype(np.uint8), op="less", shape=[9])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"op": "gleu"}, "did you mean 'gelu'"),
        ({"op": "exp", "type": "s8"}, "no cell has such an op and type"),
        ({"op": []}, "at least one op"),
        ({"op": ["neg", "exp"], "type": "s8"}, "<lambda>: op=exp, type=s8: nothing selected"),
        ({"op": "exp", "type": ["f32", "s8"]}, "op=exp, type=s8: nothing selected"),
        ({"op": "neg", "type": np.float32}, "type must be a name such as 'f32'"),
        ({"op": "clamp"}, "needs clamp=(LOW, HIGH)"),
        ({"op": "add"}, "cannot be called with the 2 input(s) of add"),
        ({"op": "cast"}, "needs out_type"),
        ({"op": "neg", "alpha": 2}, "takes no alpha"),
        ({"op": "neg", "arrays": "jax"}, "'numpy' or 'torch'"),
        ({"op": "neg", "device": "cuda"}, "needs arrays='torch'"),
        ({"op": "neg", "suite": "quick"}, "unknown suite 'quick'"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ewcheck.Error, match=re.escape(message)):
        ewcheck.check(lambda a: -a, **options)


def test_a_function_that_cannot_be_sent_is_named():
    lock = threading.Lock()

    def locked(a):
        with lock:
            return -a

    with pytest.raises(ewcheck.Error, match="locked cannot be sent"):
        ewcheck.check(locked, op="neg")


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_first_example_of_a_page_runs_as_a_script(page, tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]
    (tmp_path / "example.py").write_text(example)
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
