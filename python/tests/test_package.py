"""The package as a whole. ci/python-package builds and installs it."""

import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)


def test_the_package_has_the_commands_version(ew):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert ew.run("--version").stdout == f"ewcheck {project['version']}\n"


def test_importing_it_loads_no_library():
    loaded = python("import sys, ewcheck; print(*sys.modules)").stdout.split()
    assert not {"numpy", "cloudpickle", "ewcheck._native"} & set(loaded)


def test_what_the_parent_imports_starts_no_thread():
    code = (
        "import os; os.environ.update(OPENBLAS_NUM_THREADS='1', ORT_DISABLE_TELEMETRY='1')\n"
        "from ewcheck import _preload, _runtimes\n"
        "for name in _runtimes.RUNTIMES: _preload.preload_runtime(name)\n"
        "_preload._import(*_preload.FORK_SAFE)\n"
        "print(len(os.listdir('/proc/self/task')))"
    )
    assert python(code).stdout == "1\n"


def test_a_missing_runtime_gets_its_pip_line(ew, monkeypatch):
    (ew.folder / "sitecustomize.py").write_text("import sys\nsys.modules['torch'] = None")
    monkeypatch.setenv("PYTHONPATH", str(ew.folder))
    assert "pip install torch" in ew.refusal("run", "--backend torch")


def test_runtimes_and_oracles_run_only_when_named(ew):
    for command in "run", "bench --repetitions 1":
        done = ew.run(command, "--op add --type qasymm8 --shape 9")
        assert done.returncode == 0
        assert not any(name in done.stdout for name in ("numpy", "onnx", "litert", "tflite"))
