"""`--plugin kernels.py`."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from ew_fixture import Command, compile_plugin

HERE = Path(__file__).parent
NEG = "import ewcheck\n@ewcheck.kernel(op='neg')\ndef neg(a):\n    return -a\n"


def sweep(ew, plugin, *options):
    done = ew.run("run --skip-large --json r.json --plugin", [str(plugin)], *options, timeout=120)
    assert done.returncode in (0, 1), done.stderr
    return done, json.loads((ew.folder / "r.json").read_text())["backends"][0]


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    ew = Command(tmp_path_factory.mktemp("faulty"))
    return sweep(ew, HERE / "faulty_kernels.py", "--type f32 --all-findings")


@pytest.mark.parametrize(
    ("op", "label", "text"),
    [
        ("neg", "error", r'ValueError: a .* message\nTraceback.*\n.*faulty_kernels.py", line 14'),
        ("abs", "crash.bad_access", "Segmentation fault"),
        ("floor", "crash.exit", "exited with status 0"),
        ("ceil", "write_outside.past_end", "past the end of the output"),
        ("sqrt", "read_outside.past_end", "past the end"),
        ("square", "input_changed", "input a"),
        ("round", "error", "dtype float64, and the output has dtype float32"),
        ("reciprocal", "error", r"returned shape \(1,\), and the output has shape"),
        ("relu", "error", "returned NoneType"),
        ("sub", "read_outside", "past the end of input a"),
    ],
)
def test_each_fault_is_a_finding_and_the_sweep_goes_on(faulty, op, label, text):
    done, backend = faulty
    assert done.returncode == 1
    details = {finding["key"]: finding["detail"] for finding in backend["findings"]}
    found = [v for k, v in details.items() if k.startswith(f"faulty_kernels/{op}/f32/{label}")]
    assert any(re.search(text, detail) for detail in found), details
    assert all(cell["counts"]["skipped"] == 0 for cell in backend["cells"])
    assert "\x1b" not in done.stdout


def test_a_declined_case_is_neither_a_finding_nor_a_pass(faulty):
    (cell,) = (cell for cell in faulty[1]["cells"] if cell["cell"] == "copysign/f32")
    assert cell["declined"] == "two axes at most"
    assert cell["counts"]["failed"] == 0
    assert min(cell["counts"]["passed"], cell["counts"]["unsupported"]) > 0


def test_a_replay_line_is_a_command_that_fails(faulty):
    replay = shlex.split(faulty[1]["findings"][0]["replay"])
    assert subprocess.run(replay, capture_output=True).returncode == 1


def test_a_hang_is_a_finding_and_the_sweep_goes_on(ew):
    _, backend = sweep(ew, HERE / "faulty_kernels.py", "--op not --type u8 --timeout 1")
    assert [finding["cause"] for finding in backend["findings"]] == ["hang"]
    assert backend["cells"][0]["counts"]["skipped"] == 0


def test_a_function_gets_what_its_signature_names(ew):
    done, backend = sweep(ew, HERE / "right_kernels.py")
    assert done.returncode == 0, done.stdout
    assert backend["version"] == f"numpy {np.__version__}"
    cells = {cell["cell"]: cell for cell in backend["cells"] if cell["counts"]["passed"]}
    assert sorted(cells) == [
        *("add.saturate/s8", "add/s8", "cast/s8.f32", "elu/f16", "elu/f32", "equal/u16"),
        *("greater/s64", "leaky_relu/f32", "less/bf16", "max/qasymm8", "mul/qasymm8"),
        *("select/f16", "sub/s16", "xor/u32"),
    ]
    assert [name for name, cell in cells.items() if cell["counts"]["unsupported"]] == ["xor/u32"]


@pytest.mark.parametrize(
    ("op", "type", "parameters", "body"),
    [
        ("leaky_relu", "f32", "a, alpha", "ewcheck.reference('leaky_relu', a)"),
        ("add", "s8", "a, b, clamp", "a + b"),
        ("add", "s8", "a, b, overflow", "a + b"),
        ("max", "qasymm8", "a, b, qb", "np.maximum(a, b)"),
    ],
)
def test_an_option_that_is_named_is_swept(ew, op, type, parameters, body):
    (ew.folder / "k.py").write_text(
        f"import ewcheck, numpy as np\n"
        f"ewcheck.kernel(op={op!r}, type={type!r})(lambda {parameters}: {body})"
    )
    assert sweep(ew, "k.py", "--op", op, "--type", type)[0].returncode == 1


def test_an_option_that_a_function_cannot_be_told_is_declined(ew):
    plugin = ["--plugin", str(HERE / "right_kernels.py")]
    assert "alpha" in ew.refusal("eval", "leaky_relu -a -1 --alpha 0.5", plugin)
    assert "qa" in ew.refusal("eval", "max -a 1 -b 2 --type u8 --qa 0.5,3", plugin)
    assert "clamp" in ew.refusal("eval", "sub -a 1 -b 2 --type s16 --clamp 0,6", plugin)
    assert ew.printed("leaky_relu -a -100", plugin) == "[-1]"


def test_the_manuals_file_passes(ew):
    page = (HERE.parents[1] / "docs/python.md").read_text()
    (ew.folder / "kernels.py").write_text(re.search(r"# kernels.py;.*?(?=```)", page, re.S)[0])
    assert sweep(ew, "kernels.py", "--op add")[0].returncode == 0


def test_eval_verify_list_and_bench_take_a_file(ew):
    (ew.folder / "my kernels.py").write_bytes(b"\xef\xbb\xbf" + NEG.replace("\n", "\r\n").encode())
    plugin = ["--plugin", "my kernels.py"]
    assert ew.printed("neg -a 1,-2", plugin) == "[-1, 2]"
    assert ew.run("verify neg -a 1 --got 1 --against my_kernels", plugin).returncode == 1
    assert "Kernels of my_kernels" in ew.run("list", plugin).stdout
    timed = ew.run("bench --op neg --type f32 --repetitions 2 --backend my_kernels", plugin)
    assert timed.returncode == 0, timed.stderr
    assert "my_kernels/neg/f32/l2" in timed.stdout


def test_a_file_keeps_a_name_that_a_runtime_has(ew):
    (ew.folder / "litert.py").write_text(NEG)
    _, backend = sweep(ew, "litert.py", "--backend litert --op neg --type f32")
    assert (backend["name"], backend["cells"][0]["kernels"]) == ("litert", ["neg"])


def test_a_file_can_import_its_neighbour_and_set_up_numpy(ew):
    (ew.folder / "lib").mkdir()
    (ew.folder / "lib/helper.py").write_text(NEG)
    (ew.folder / "lib/k.py").write_text(
        "import os\nos.environ['NUMPY_MADVISE_HUGEPAGE'] = '0'\nimport helper, numpy\n"
        "assert not numpy._core.multiarray._get_madvise_hugepage()"
    )
    assert sweep(ew, "lib/k.py", "--op neg --type f32")[0].returncode == 0


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "No such file"),
        ("", "no function with the decorator"),
        ("def f(:", "SyntaxError"),
        ("import no_such_module", "No module named 'no_such_module'"),
        ("import os; os.abort()", "Aborted"),
        ("raise SystemExit", "SystemExit"),
        (NEG.replace("'neg'", "'ng'"), "did you mean 'neg'"),
        (NEG + NEG, "both kernels of neg/f32"),
    ],
)
def test_a_file_that_cannot_be_loaded(ew, source, message):
    if source is not None:
        (ew.folder / "k.py").write_text(source)
    assert message in ew.refusal("run", "--plugin k.py")


def test_a_handler_of_a_c_plugin_does_not_hide_a_stray_read(ew):
    plugin = compile_plugin(HERE.parents[1] / "validation/tests/setups.c", ew.folder / "k.so")
    environment = os.environ | {"OVERREADS": "1", "HANDLES_SIGSEGV": "1"}
    done = ew.run("run --op add --type f32 --skip-large --plugin", plugin, env=environment)
    assert done.returncode == 1
    assert "read_outside.past_end" in done.stdout


def test_the_command_that_cmake_builds_says_what_it_lacks(ew):
    ew.program = [os.environ["EWCHECK_NATIVE"]]
    for options in "--plugin k.py", "--backend numpy", "--cases m.onnx":
        assert "pip install" in ew.refusal("run", options)
