"""`ewcheck.check`, on functions of NumPy arrays."""

import re
import subprocess
import sys
import threading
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


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"op": "gleu"}, "did you mean 'gelu'"),
        ({"op": "exp", "type": "s8"}, "no cell has such an op and type"),
        ({"op": []}, "at least one op"),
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
