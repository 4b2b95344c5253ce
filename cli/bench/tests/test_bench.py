"""What `ewcheck bench` selects, prints and writes. No test depends on a time."""

import json

import pytest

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


def test_policies_widening_forms_and_threads_have_their_own_names(ew):
    done = ew.run(QUICK, "--op mul --type u8 --workload l1 --threads 2")
    names = [line.split()[0] for line in done.stdout.splitlines() if line.startswith("reference/")]
    assert "reference/mul.saturate/u8.s16.s16/l1/threads:2" in names
    assert len(set(names)) == len(names)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--workload l3", "did you mean 'l1'"),
        ("--op exp --workload rgb", "nothing selected"),
        ("--backend referense", "did you mean 'reference'"),
        ("--json gone/b.json", "cannot write gone/b.json"),
    ],
)
def test_refusals(ew, arguments, message):
    assert message in ew.refusal("bench", arguments)
