"""The back end `opencl` as the command shows it, with and without a driver."""

import json
import os
import re

import pytest


def offer(ew, *arguments, **environment):
    done = ew.run("list --json", *arguments, env={**os.environ, **environment})
    assert done.returncode == 0, done.stderr
    return next(row for row in json.loads(done.stdout)["backends"] if row["name"] == "opencl")


@pytest.fixture
def driver(ew):
    found = offer(ew)
    if not found["available"]:
        pytest.skip(found["reason"])


def test_without_a_driver_list_says_so(ew, tmp_path):
    found = offer(ew, OCL_ICD_VENDORS=str(tmp_path))
    assert not found["available"]
    assert re.match("no OpenCL (driver|library)", found["reason"])


def test_without_a_library_the_rest_works(ew, tmp_path):
    for name in ("libOpenCL.so.1", "libOpenCL.so"):
        (tmp_path / name).write_text("hides the real one")
    environment = {"LD_LIBRARY_PATH": str(tmp_path)}
    assert offer(ew, **environment)["reason"].startswith("no OpenCL library")
    assert ew.run("eval add -a 1 -b 2", env={**os.environ, **environment}).returncode == 0


def test_list_shows_each_device_and_one_can_be_picked(ew, driver):
    assert re.search(r"^  device 0: \S", ew.run("list --cl-device 0").stdout, re.MULTILINE)
    message = ew.refusal("eval", "neg -a 1 --backend opencl --cl-device abacus")
    assert "no OpenCL device matches 'abacus'; there is [0: " in message


def test_without_fp64_a_cell_is_exact_or_declined(ew, driver):
    options = "-a 1,3 -b 2,2 --type qsymm16 --qa 0.5,0 --qb 0.5,0 --qo 1,0 --backend opencl"
    expected = ew.printed("add", options, "--cl-no-fp64")
    assert re.findall(r"\d+", expected) == ["2", "2"]
    assert "mul/qsymm16 needs fp64" in ew.refusal("eval", "mul", options, "--cl-no-fp64")


def test_results_record_the_versions_of_opencl_and_the_driver(ew, driver):
    done = ew.run("run --backend opencl --op neg --type f32 --skip-large --json o.json")
    assert done.returncode == 0, done.stdout + done.stderr
    (backend,) = json.loads((ew.folder / "o.json").read_text())["backends"]
    assert re.fullmatch(r"OpenCL \d\.\d.*, driver \S.*", backend["version"])
