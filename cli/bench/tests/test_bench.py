"""What `ewcheck bench` selects, prints and writes. No test depends on a time."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
QUICK = "bench --backend reference --repetitions 2 --min-time 0.0001"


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


def build_plugin(ew, total):
    plugin = ROOT / "validation/plugin"
    command = [os.environ["EW_COMPILER"], "-xc", "-shared", "-fPIC", f"-I{plugin}/include"]
    command += [f"-DSUM={total}", plugin / "tests/variant.c", "-o", ew.folder / "k.so"]
    subprocess.run(command, check=True)


def test_a_crash_names_its_benchmark(ew):
    build_plugin(ew, "(i > 16 ? __builtin_abort() : (void)0, x[i] + y[i])")
    done = ew.run(QUICK, "--backend mine --plugin k.so --op add --type f32 --workload tiny,l1,l2")
    assert done.returncode == 2
    assert "mine/add/f32/l1 " in done.stderr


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
    rows = {row["name"]: row for row in reversed(results["benchmarks"])}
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
