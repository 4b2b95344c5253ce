"""Unaimed `smoke` finds each faulty kernel of faults/, names its fault, and passes its twin."""

import json
import os
import shlex
from collections import defaultdict

import numpy as np
import pytest
from ew_fixture import Command
from faults.expected import FAULTS, MISLEADING

PLUGIN = ["--plugin", os.environ["EW_FAULTS"]]
# ci/nightly asks for more.
SEEDS = range(1, 1 + int(os.environ.get("EW_SEEDS", "3")))


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Command(tmp_path_factory.mktemp("faults"))


@pytest.fixture(scope="module")
def cells(shared):
    listed = json.loads(shared.run("list --json", PLUGIN).stdout)["backends"]
    return {
        row["name"]: next(cell["cell"] for cell in row["cells"] if cell["kernel"])
        for row in listed
        if row.get("library") == PLUGIN[1]
    }


def run(ew, cell, names, *options):
    op, kind = cell.split("/")
    done = ew.run(f"run --json o.json --op {op} --type {kind} --backend", names, PLUGIN, *options)
    assert done.returncode in (0, 1), done.stderr
    return done, json.loads((ew.folder / "o.json").read_text())


def sweep_all(ew, cells, *options):
    by_cell = defaultdict(list)
    for name, cell in cells.items():
        by_cell[cell].append(name)
    backends = {}
    for cell, names in by_cell.items():
        timeout = "--timeout 0.5" if "hangs" in names else ""
        done, results = run(ew, cell, ",".join(names), timeout, *options)
        assert "goodbye" not in done.stdout
        backends |= {backend["name"]: backend for backend in results["backends"]}
    return backends


@pytest.fixture(scope="module")
def swept(shared, cells):
    return sweep_all(shared, cells)


def labels(backend):
    return " ".join(finding["key"].split("/")[-1] for finding in backend["findings"])


def test_every_kernel_is_listed(cells):
    names = [*FAULTS, "count_in_31_bits"]
    assert set(cells) == {name + suffix for name in names for suffix in ("", ".twin")}


@pytest.fixture(scope="module", params=SEEDS)
def swept_at_seed(request, shared, cells, swept):
    return swept if request.param == 1 else sweep_all(shared, cells, f"--seed {request.param}")


@pytest.mark.parametrize("name", FAULTS)
def test_smoke_diagnoses_the_fault_and_passes_the_twin(swept_at_seed, name):
    ranking, *phrases = FAULTS[name]
    findings = swept_at_seed[name]["findings"]
    assert ", ".join(f"{f['key'].split('/')[-1]} {f['severity']}" for f in findings) == ranking
    said = [text for finding in findings for text in finding["diagnosis"]]
    said = "; ".join(said + [finding["detail"] for finding in findings])
    assert all(phrase in said for phrase in phrases), said
    assert not any(phrase in said for phrase in MISLEADING.get(name, [])), said
    counts = swept_at_seed[name + ".twin"]["cells"][0]["counts"]
    assert counts["passed"] == sum(counts.values()) > 100


@pytest.mark.parametrize("seed", SEEDS[1:])
def test_the_gate_passes_inexact_kernels_against_themselves_at_another_seed(shared, cells, seed):
    names = [name for name in FAULTS if cells[name] in ("exp/f32", "log/f32", "sin/f32")]
    for side in (1, seed):
        if not (shared.folder / f"{side}.json").exists():
            selection = f"--op exp,log,sin --type f32 --backend {','.join(names)}"
            shared.run(f"run {selection} --seed {side} --json {side}.json", PLUGIN)
    done = shared.run(f"gate 1.json {seed}.json")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.skipif("EW_HUGE" not in os.environ, reason="it needs 5 GB, so ci/nightly runs it")
def test_a_fault_from_2_to_the_31_elements_needs_its_option(ew):
    assert run(ew, "neg/s8", "count_in_31_bits")[0].returncode == 0
    _, results = run(ew, "neg/s8", "count_in_31_bits,count_in_31_bits.twin", "--huge")
    faulty, twin = results["backends"]
    assert (labels(faulty), labels(twin)) == ("unwritten.length", "")
    assert "only at some lengths: 2^31 elements or more" in faulty["findings"][0]["diagnosis"]


def test_each_replay_shows_its_key_again(ew, swept):
    for name in FAULTS.keys() - {"hangs", "state_between_jobs"}:
        for finding in swept[name]["findings"]:
            done = ew.run(shlex.split(finding["replay"])[1:])
            assert f"FAIL {finding['key']} in 1 case" in done.stdout


def test_cases_are_minimal(swept):
    for name, start in {
        "refined_estimate": "rsqrt/f32/1/constant",
        "one_tail_length": "add/f32/21,21/constant",
        "nan_in_a_broadcast": "min/f32/1,2/constant",
        "trapping_division": "div/s32/1,1/constant/a=-2147483648/b=-1",
        "aborts": "neg/s8/1x1x1x1x1x1x1x1/ordinary",
    }.items():
        assert swept[name]["findings"][0]["case_id"].startswith(start)


def test_the_sweep_goes_on_after_a_crash_an_exit_or_a_hang(swept):
    for name in ("aborts", "exits", "hangs"):
        counts = swept[name]["cells"][0]["counts"]
        assert counts["passed"] + 2 == sum(counts.values()) > 100


def test_saved_files_get_the_same_diagnosis_from_verify(ew):
    _, results = run(ew, "min/f32", "nan_in_a_broadcast", "--save cases")
    folder = results["backends"][0]["findings"][0]["files"]
    assert np.isnan(np.load(ew.folder / folder / "expected.npy")).tolist() == [True, True]
    done = ew.run(f"verify min -a {folder}/a.npy -b {folder}/b.npy --got {folder}/got.npy")
    assert "diagnosis of all: only on NaN" in done.stdout


def test_the_inputs_of_a_crash_are_saved(ew):
    _, results = run(ew, "div/s32", "trapping_division", "--save cases")
    folder = ew.folder / results["backends"][0]["findings"][0]["files"]
    assert np.load(folder / "b.npy").tolist() == [-1]
    assert not (folder / "got.npy").exists()


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("truncates", ""),
        ("flush_to_zero", ""),
        ("signed_zero_by_length", ""),
        ("three_ulp_in_one_binade", ""),
        ("large_arguments", ""),
        ("tie_in_the_tail", "inconsistent"),
        ("nan_in_a_broadcast", "wrong_value.nan.a_broadcast"),
        ("one_byte_over_read", "read_outside.past_end"),
    ],
)
def test_what_inference_allows(ew, cells, name, label):
    done, results = run(ew, cells[name], name, "--contract inference")
    assert labels(results["backends"][0]) == label
    assert results["request"]["contract"] == "inference"
    assert "contract inference" in done.stdout


def test_a_kernel_never_meets_inputs_outside_the_contract(ew):
    (ew.folder / "c.json").write_text('{"rules": [{"op": "div", "type": "s32", "b": [1, 9]}]}')
    done, results = run(ew, "div/s32", "trapping_division", "--contract c.json")
    assert (done.returncode, results["request"]["contract"][:7]) == (0, "c.json#")


@pytest.mark.parametrize(
    ("name", "oracle", "label"),
    [
        ("truncates", "truncates", ""),
        ("truncates.twin", "truncates", "wrong_value.slight"),
        ("three_ulp_in_one_binade", "three_ulp_in_one_binade", ""),
        ("swapped.twin", "forgets_the_tail.twin", ""),
        ("assumes_a_zeroed_output.twin", "reference", ""),
        ("tie_in_the_tail", "tie_in_the_tail", "inconsistent"),
        ("one_byte_over_read", "one_byte_over_read.twin", "read_outside.past_end"),
        ("state_between_runs.twin", "flush_to_zero", "wrong_value.subnormal"),
        ("flush_to_zero.twin", "state_between_runs.twin", ""),
        ("write_into_padding.twin", "changes_the_rounding_mode", ""),
    ],
)
def test_against_another_back_end(ew, cells, name, oracle, label):
    _, results = run(ew, cells[name], name, "--against", oracle)
    assert labels(results["backends"][0]) == label
    assert results["request"]["oracle"] == oracle
    for finding in results["backends"][0]["findings"]:
        assert ew.run(shlex.split(finding["replay"])[1:]).returncode == 1


def test_cases_that_the_oracle_declines_are_not_passed(ew):
    done = ew.run("run --backend reference --against swapped --op neg --type s8", PLUGIN)
    assert done.returncode == 2
    assert "nothing could be checked: the oracle" in done.stderr
