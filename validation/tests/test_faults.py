"""Unaimed `smoke` finds each faulty kernel of faults/, names its fault, and passes its twin."""

import json
import os
import shlex
from collections import defaultdict

import numpy as np
import pytest
from ew_fixture import Command

PLUGIN = ["--plugin", os.environ["EW_FAULTS"]]
FIRST = "only when the first input broadcasts"
SECOND = "only when the second input broadcasts"

# For each kernel, the ends of its findings' keys, and what their diagnoses must say.
FAULTS = {
    "signed_zero_by_length": ("wrong_value.signed_zero.tail", "in the tail", "sign of zero"),
    "nan_in_a_broadcast": ("wrong_value.nan.a_broadcast", FIRST, "only on NaN"),
    "nan_in_a_comparison": ("wrong_value.nan.b_broadcast", SECOND, "only on NaN"),
    "infinity_through_a_blend": ("wrong_value.infinity", "only on infinity"),
    "refined_estimate": ("inaccurate.zero", "only on zero"),
    "domain_of_pow": ("inaccurate.negative", "a is negative"),
    "error_near_a_root": ("inaccurate.slight", "2^-1 <= |a| < 2^1"),
    "large_arguments": ("inaccurate.magnitude", "|a| >= 2^50"),
    "short_pi": ("inaccurate.magnitude", "|a| >= 2^"),
    "three_ulp_in_one_binade": ("inaccurate.slight", "2^4 <= |a| < 2^5"),
    "flush_to_zero": ("wrong_value.subnormal", "flushed to zero"),
    "ties_away": ("wrong_value.ties", "only at ties; half_away would match"),
    "f16_overflow": ("wrong_value.overflow", "only on overflow"),
    "integers_through_floats": ("wrong_value.magnitude", "past 2^24"),
    "wraps": ("wrong_value.overflow", "the other overflow policy would match"),
    "swapped": ("wrong_value.swapped", "operands swapped"),
    "swapped_when_a_broadcasts": ("wrong_value.swapped.a_broadcast", FIRST, "operands swapped"),
    "both_sides_broadcast": ("wrong_value.swapped.a_broadcast", FIRST, SECOND),
    "scales_of_a_broadcast": ("wrong_value.a_broadcast", FIRST, "scales swapped"),
    "tie_in_the_tail": ("wrong_value.ties.tail", "in the tail", "half_away would match"),
    "near_tie": ("wrong_value.near_ties", "near ties"),
    "near_tie_of_16_bits": ("wrong_value.near_ties", "near ties"),
    "just_under_a_tie": ("wrong_value.near_ties", "near ties", "extreme scales"),
    "truncates": ("wrong_value.slight", "rounding toward zero would match"),
    "extreme_scale_ratio": ("wrong_value.scales", "extreme scales"),
    "overflow_before_the_zero_point": ("wrong_value.scales", "only on overflow"),
    "other_algorithm_in_the_tail": ("inconsistent", "only in the tail"),
    "slow_path_for_all_lanes": ("inconsistent", "slightly off"),
    "one_tail_length": ("wrong_value.tail", "the length is 21 modulo 32"),
    "tail_and_nan_and_broadcast": (
        "wrong_value.nan wrong_value.tail wrong_value.b_broadcast",
        "only on NaN; only in the tail; " + SECOND,
    ),
    "assumes_alignment": ("wrong_value.alignment", "some alignments"),
    "one_byte_over_read": ("read_outside.past_end", "reads 1 byte past", "3 modulo 4"),
    "reads_more_than_declared": ("read_outside.past_end", "up to 19 bytes past the end"),
    "read_before_the_start": ("read_outside.before_start", "reads 1 byte before the start"),
    "write_when_empty": ("write_outside.past_end", "only at length 0"),
    "stores_a_whole_vector": ("write_outside.past_end", "writes up to 12 bytes past the end"),
    "blend_past_the_end": ("write_outside.past_end", "writes 1 byte past the end"),
    "write_into_padding": ("write_outside.between", "only with strides"),
    "input_as_scratch": ("input_changed", "offset 0 of input a"),
    "assumes_a_zeroed_output": ("unwritten", "output unwritten"),
    "forgets_the_tail": ("unwritten.tail", "output unwritten; only in the tail"),
    "loses_the_remainder_of_a_split": ("unwritten.threads", "only on several threads"),
    "assumes_256_bits": ("unwritten", "only at this vector length, as if 256 bits"),
    "narrow_index": ("unwritten.length", "only at some lengths"),
    "wrong_in_place": ("wrong_value.in_place", "only in place"),
    "ignores_strides": ("wrong_value.strides", "only with strides"),
    "state_between_runs": ("wrong_value.rerun", "state is kept"),
    "state_between_jobs": ("wrong_value", "passes when run alone"),
    "changes_the_rounding_mode": ("fp_mode", "control bits"),
    "trapping_division": ("crash.arithmetic", "only on certain values", "signal 8"),
    "exits": ("crash.exit", "only at some ranks", "exited with status 0"),
    "aborts": ("crash.abort", "only at some ranks", "signal 6"),
    "hangs": ("hang", "no result in 2 s"),
    "refuses": ("error", "too many axes"),
    "throws": ("error", "no such axis"),
}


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
        timeout = "--timeout 2" if "hangs" in names else ""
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
    assert set(cells) == {name + suffix for name in FAULTS for suffix in ("", ".twin")}


@pytest.mark.parametrize("name", FAULTS)
def test_smoke_diagnoses_the_fault_and_passes_the_twin(swept, name):
    label, *phrases = FAULTS[name]
    findings = swept[name]["findings"]
    assert labels(swept[name]) == label
    said = [text for finding in findings for text in finding["diagnosis"]]
    said = "; ".join(said + [finding["detail"] for finding in findings])
    assert all(phrase in said for phrase in phrases), said
    counts = swept[name + ".twin"]["cells"][0]["counts"]
    assert counts["passed"] == sum(counts.values()) > 100


def test_keys_do_not_change_with_the_seed(shared, cells, swept):
    faulty = {name: cells[name] for name in FAULTS if name != "hangs"}
    for name, backend in sweep_all(shared, faulty, "--seed 2").items():
        assert labels(backend) == labels(swept[name]), name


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
        assert counts["passed"] == sum(counts.values()) - 1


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
        ("aborts.twin", "aborts", ""),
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
