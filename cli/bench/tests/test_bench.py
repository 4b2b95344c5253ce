"""What `ewcheck bench` selects, prints and writes. No test depends on a time."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from ew_fixture import compile_plugin

ROOT = Path(__file__).resolve().parents[3]
QUICK = "bench --backend reference --repetitions 2 --min-time 0.0001"
MINE = "bench --backend mine --plugin k.so --op add --type f32 --workload tiny --min-time 1e-6"
SUM = "x[i]+y[i]"


def test_the_table_and_the_file(ew):
    done = ew.run(
        QUICK, "--op add,neg --type qasymm8 --workload l1,rgb --device desk --json b.json"
    )
    assert done.returncode == 0, done.stderr
    names = [
        f"{backend}/{rest}"
        for rest in ["add/qasymm8/l1", "add/qasymm8/rgb", "neg/qasymm8/l1"]
        for backend in ["reference", "copy"]
    ]
    assert [line.split()[0] for line in done.stdout.splitlines() if "/qasymm8/" in line] == names

    results = json.loads((ew.folder / "b.json").read_text())
    assert results["context"]["measure"] == "timed"
    assert results["context"]["device"]["label"] == "desk"
    assert results["context"]["cores"]
    runs = [run for run in results["benchmarks"] if run["run_type"] == "iteration"]
    assert sorted(run["name"] for run in runs) == sorted(names * 2)
    assert len({run["family_index"] for run in runs}) == len(names)
    rgb = next(run for run in runs if run["name"] == "reference/add/qasymm8/rgb")
    assert (rgb["shapes"], rgb["bytes"], rgb["label"]) == ([[28928, 3], [3]], 173571, "scalar")
    assert set(rgb["quantization"]) == {"a", "b", "out"}


def test_the_file_records_the_settings_and_a_label_cannot_drive_the_terminal(ew):
    options = "--op neg --type s8 --base-isa --cl-no-fp64 --json b.json --device"
    assert "Timed on \\x1b[2J\n" in ew.run(QUICK, options, ["\x1b[2J"]).stdout
    request = json.loads((ew.folder / "b.json").read_text())["context"]["request"]
    assert request["settings"] == ["--base-isa", "--cl-no-fp64"]


def test_policies_widening_forms_and_threads_have_their_own_names(ew):
    done = ew.run(QUICK, "--op mul --type u8 --workload l1 --threads 2")
    names = [line.split()[0] for line in done.stdout.splitlines() if line.startswith("reference/")]
    assert "reference/mul.saturate/u8.s16.s16/l1/threads:2" in names
    assert len(set(names)) == len(names)


def build_plugin(ew, total, *flags, output="k.so"):
    source = ROOT / "validation/plugin/tests/variant.c"
    compile_plugin(source, ew.folder / output, f"-DSUM={total}", *flags)


def first_records(results):
    return {row["name"]: row for row in reversed(results["benchmarks"])}


def test_a_crash_names_its_benchmark(ew):
    build_plugin(ew, "(i > 16 ? __builtin_abort() : (void)0, x[i] + y[i])")
    done = ew.run(QUICK, "--backend mine --plugin k.so --op add --type f32 --workload tiny,l1,l2")
    assert done.returncode == 2
    assert "mine/add/f32/l1 " in done.stderr


@pytest.mark.parametrize("good_calls", [0, 3], ids=["checked", "timed"])
def test_a_hang_names_its_benchmark(ew, good_calls):
    build_plugin(ew, f"({{static int n; while (n >= 16 * {good_calls}) pause(); ++n; {SUM};}})")
    done = ew.run(MINE, "--timeout 0.3 --json b.json")
    assert done.returncode == 2
    assert "mine/add/f32/tiny gave no result in 0.3 s" in done.stderr
    assert not (ew.folder / "b.json").exists()


@pytest.mark.parametrize("json_option", ["", "--json /dev/stdout"])
def test_what_a_plugin_prints_goes_to_stderr_as_text(ew, json_option):
    for side in ("k", "old"):
        said = f'({{static int n; if (!n++) printf("\\033[2J{side} says"); {SUM};}})'
        build_plugin(ew, said, output=f"{side}.so")
    done = ew.run(MINE, "--baseline old.so --repetitions 2", json_option)
    assert done.returncode == 0, done.stderr
    assert "\\x1b[2Jk says" in done.stderr and "\\x1b[2Jold says" in done.stderr
    assert "says" not in done.stdout and "\x1b" not in done.stderr
    assert "Timed on" in (done.stderr if json_option else done.stdout)
    if json_option:
        assert "mine/add/f32/tiny" in first_records(json.loads(done.stdout))


def test_a_reason_cannot_drive_the_terminal(ew):
    build_plugin(ew, f'({{job->reason = "\\033[2J"; return EW_FAILED; {SUM};}})')
    done = ew.run(MINE)
    assert done.returncode == 1
    assert "\\x1b[2J" in done.stdout and "\x1b" not in done.stdout


@pytest.mark.parametrize(
    ("total", "rule", "strictly", "by_contract"),
    [
        (f"({SUM})*1.0000002f", {"ulp": 4}, "inexact", "exact"),
        (f"({SUM})*1.001f", {"ulp": 4}, "inexact", "inexact"),
        (f"{SUM}+0.5f", {"absolute": 0.6}, "wrong", "exact"),
        (f"{SUM}+5", {"absolute": 0.6}, "wrong", "wrong"),
        (f"x[i]<100?0:{SUM}", {"a": [100, 200]}, "wrong", "exact"),
        (f"({SUM})*1.001f", {"where": {"a": [-1e9, 1e9]}, "relative": 1e-9}, "inexact", "inexact"),
        ("0", {"a": [100, 200]}, "wrong", "wrong"),
    ],
)
def test_the_contract_decides_the_check_and_is_recorded(ew, total, rule, strictly, by_contract):
    build_plugin(ew, total)
    rules = [{"op": "add", "type": "f32", **rule}]
    contract = {"format": "ewcheck-contract", "version": 1, "name": "ours", "rules": rules}
    (ew.folder / "c.json").write_text(json.dumps(contract))
    for option, name, outcome in (
        ("", "strict", strictly),
        ("--contract c.json", "ours", by_contract),
    ):
        done = ew.run(MINE, "--repetitions 1 --json /dev/stdout", option)
        assert done.returncode == (outcome == "wrong"), done.stderr
        results = json.loads(done.stdout)
        assert results["context"]["request"]["contract"].split("#")[0] == name
        assert ("inexact" in first_records(results)["mine/add/f32/tiny"]) == (outcome == "inexact")


def test_scales_outside_the_contract_are_not_measured(ew):
    contract = {"format": "ewcheck-contract", "version": 1, "rules": [{"scale": [100, 200]}]}
    (ew.folder / "c.json").write_text(json.dumps(contract))
    done = ew.run(QUICK, "--op add --type qasymm8 --workload tiny --contract c.json")
    assert done.returncode == 2 and "nothing could be timed" in done.stderr
    assert re.search(r"^reference/add/qasymm8/tiny +unsupported: .*scale", done.stdout, re.M)


@pytest.mark.parametrize("old_name", ["mine", "renamed"])
def test_a_baseline_is_timed_in_rounds_with_its_own_dependencies(ew, old_name):
    for side, sign, name in (("old", "+", old_name), ("new", "-", "mine")):
        folder = ew.folder / side
        folder.mkdir()
        (folder / "h.c").write_text(f"float helper(float x, float y) {{ return x {sign} y; }}")
        compile_plugin(folder / "h.c", folder / "libh.so")
        flags = [f'-DCHANGE=it.backend.name="{name}"', f"-L{folder}", "-lh", "-Wl,-rpath,$ORIGIN"]
        build_plugin(ew, "helper(x[i],y[i])", *flags, output=f"{side}/k.so")
    options = "--op add --type f32 --workload tiny --min-time 1e-6 --json b.json"
    assert ew.run("bench --plugin new/k.so --baseline old/k.so", options).returncode == 1
    results = json.loads((ew.folder / "b.json").read_text())
    backends = [(row["name"], row.get("baseline_of")) for row in results["context"]["backends"]]
    assert backends == [("mine@old", "mine"), ("mine", None)]
    old = [row for row in results["benchmarks"] if row["name"] == "mine@old/add/f32/tiny"]
    assert [row["repetition_index"] for row in old] == list(range(100))
    gate = ew.run("gate b.json")
    assert gate.returncode == 1
    assert re.search(r"^wrong +mine/add/f32/tiny ", gate.stdout, re.MULTILINE)

    mended = ew.run("bench --plugin old/k.so --baseline new/k.so --repetitions 2", options)
    assert mended.returncode == 0, "a wrong baseline is no fault of the new build"


def test_a_baseline_that_cannot_be_loaded_is_named(ew):
    build_plugin(ew, SUM)
    assert "cannot load the baseline 'gone.so'" in ew.refusal(MINE, "--baseline gone.so")
    assert "names no back end of the baseline" in ew.refusal(QUICK, "--plugin k.so --baseline k.so")


@pytest.mark.parametrize(("factor", "note"), [(1 + 2**-23, "inexact"), (1.001, "inexact, coarse")])
def test_an_inexact_peer_is_timed_and_marked(ew, factor, note):
    build_plugin(ew, f"(x[i]+y[i])*{factor}f")
    cpu = min(os.sched_getaffinity(0))
    selection = "--backend mine --plugin k.so --op add --type f32 --workload tiny,rgb"
    done = ew.run(QUICK, selection, f"--cpus {cpu} --json b.json")
    assert done.returncode == 0, done.stderr
    assert re.search(r"^reference/add/f32/tiny .*x mine ", done.stdout, re.MULTILINE)
    assert re.search(rf"^mine/add/f32/tiny .*\({note}\)$", done.stdout, re.MULTILINE)
    assert re.search(r"^reference tiny +1 ", done.stdout, re.MULTILINE)

    results = json.loads((ew.folder / "b.json").read_text())
    assert [core["cpu"] for core in results["context"]["cores"]] == [cpu]
    rows = first_records(results)
    assert rows["mine/add/f32/tiny"]["inexact"].startswith("at [0]")
    assert rows["mine/add/f32/tiny"]["coarse"] == ("coarse" in note)
    assert "inexact" not in rows["reference/add/f32/tiny"]
    assert "configure_ns" in rows["reference/add/f32/tiny"]
    assert rows["mine/add/f32/rgb"]["unsupported"]


def test_a_network_names_its_layers(ew):
    done = ew.run(QUICK, "--type f32 --workload image")
    names = [line.split()[0] for line in done.stdout.splitlines() if line.startswith("reference/")]
    assert sorted(names) == ["reference/div/f32/image.deviation", "reference/sub/f32/image.mean"]


def test_own_cases_pin_their_axes_and_keep_apart(ew):
    layer = {"name": "block 1/add", "op": "add", "type": "f16", "shape": [[2, 1], [3]]}
    scaled = {"op": "mul", "type": "u8", "qa": [0.5, 3]}
    cases = [layer, {**layer, "shape": "5"}, scaled, scaled]
    (ew.folder / "c.json").write_text(
        json.dumps({"format": "ewcheck-cases", "version": 1, "cases": cases})
    )
    done = ew.run(QUICK, "--cases c.json --workload tiny --json b.json")
    assert done.returncode == 0, done.stderr
    results = json.loads((ew.folder / "b.json").read_text())
    rows = {
        row["run_name"]: row for row in results["benchmarks"] if row.get("backend") == "reference"
    }
    assert {name: row["shapes"] for name, row in rows.items()} == {
        "reference/add/f16/block_1_add": [[2, 1], [3]],
        "reference/add/f16/block_1_add#2": [[5], [5]],
        "reference/mul/qasymm8/tiny:qa=0.5,3": [[16], [16]],
    }
    assert rows["reference/mul/qasymm8/tiny:qa=0.5,3"]["quantization"]["a"] == [0.5, 3]
    assert "reference/exp/f32/shape=8x3 " in ew.run(QUICK, "--op exp --shape 8x3").stdout


def test_targets_are_judged_from_a_file(ew):
    costs = {"neon": (50, 20), "sve2": (80, 125), "acl": (100, 100)}
    ew.run(QUICK, "--op add --type f32 --workload l1 --json b.json")
    results = json.loads((ew.folder / "b.json").read_text())
    results["context"]["measure"] = "counted"
    results["context"]["device"]["vector_bytes"] = 16
    results["benchmarks"] = [
        {**results["benchmarks"][0], "backend": backend, "cell": cell, "instructions": cost}
        for backend, pair in costs.items()
        for cell, cost in zip(["add/f32", "sub/f32"], pair, strict=True)
    ]
    (ew.folder / "b.json").write_text(json.dumps(results))
    report = subprocess.check_output([ROOT / "ci/performance", ew.folder / "b.json"], text=True)
    assert re.search(r"`neon`, share of ACL.* 0.32 over 2 \| met", report)
    assert re.search(r"`sve2`, share of ACL.* 1.00 over 2 \| \*\*missed", report)
    assert re.search(r"at 256 bits.*not measured", report)
    assert report.endswith("|---|\n| counted, `sve2` | `sub/f32/l1` | 0.80 | acl |\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--workload l3", "did you mean 'l1'"),
        ("--op exp --workload rgb", "nothing selected"),
        ("--backend referense", "did you mean 'reference'"),
        ("--json gone/b.json", "cannot write gone/b.json"),
        ("--workload bert.bais", "did you mean 'bert.bias'"),
        ("--measure count", "did you mean 'counted'"),
        ("--shape 4 --workload l1", "not both"),
        ("--shape 0x4", "no elements"),
        ("--cpus 0,", "is not a list"),
        ("--cpus 3-1", "runs backwards"),
        ("--cpus 1023", "cannot run on core 1023"),
        ("--sve-bits 256", "--sve-bits is for --measure counted"),
        ("--measure counted --threads 2", "--threads is for --measure timed"),
        ("--measure counted --sve-bits 200", "multiple of 128"),
        ("--measure counted --sve-bits 0", "from 128 to 2048"),
        ("--baseline old.so", "exactly one --plugin"),
        ("--plugin k.so --baseline old.so --json old.so", "two purposes"),
        ("--contract c.json --json c.json", "two purposes"),
        ("--contract inferense", "inferense"),
        ("--timeout 0", "--timeout"),
        ("--min-time nan", "--min-time"),
        ("--cases c.json --json c.json", "two purposes"),
        ("--plugin k.so --json ./k.so", "two purposes"),
        ("--measure counted --qemu-cpu cortex-a53 --sve-bits 256", "has no SVE"),
        ("--measure counted --arm-ewcheck gone", "is not at gone"),
        ("--measure modelled --model cortex-a56", "did you mean 'cortex-a55'"),
    ],
)
def test_refusals(ew, arguments, message):
    assert message in ew.refusal("bench", arguments)


COMPARE = Path("/usr/share/benchmark/compare.py")


@pytest.mark.skipif(not COMPARE.exists(), reason="it needs the package libbenchmark-tools")
def test_google_benchmark_neither_warns_nor_trips_over_a_declined_record(ew):
    build_plugin(ew, SUM)
    done = ew.run(MINE.replace("tiny", "tiny,rgb"), "--repetitions 2 --json b.json")
    assert done.returncode == 0 and "benchmark_min_time" not in done.stdout + done.stderr
    results = ew.folder / "b.json"
    assert first_records(json.loads(results.read_text()))["mine/add/f32/rgb"]["unsupported"]
    command = [sys.executable, "-B", COMPARE, "--no-color", "benchmarks", results, results]
    compared = subprocess.run(command, capture_output=True, text=True, check=False)
    assert compared.returncode == 0, compared.stderr
    assert re.search(r"^mine/add/f32/tiny +\+0\.0000 ", compared.stdout, re.MULTILINE)
