"""`ewcheck merge`, and the reading of files that it shares with `gate` and `report`."""

import json
import os

import numpy as np
import pytest
from samples import CONFORMANCE, load, sample, sample_path, save

FAULTS = ["--plugin", os.environ["EW_FAULTS"]]


def run(ew, name, *options):
    done = ew.run("run", *options, f"--json {name}.json")
    assert done.returncode in (0, 1), done.stderr
    return load(ew, name)


def merge(ew, *names, status=0):
    done = ew.run("merge", [f"{name}.json" for name in names], "-o all.json")
    assert done.returncode == status, done.stderr
    return load(ew, "all")


def refusal(ew, *names):
    message = ew.refusal("merge", [f"{name}.json" for name in names], "-o all.json")
    assert not (ew.folder / "all.json").exists()
    return message


def timeless(results):
    backends = [{**backend, "seconds": 0} for backend in results["backends"]]
    return {**results, "started": "", "backends": backends}


def whole_and_merged(ew, shards, *options):
    whole = run(ew, "whole", *options)
    for index in range(1, shards + 1):
        run(ew, index, *options, f"--shard {index}/{shards}")
    return timeless(whole), timeless(merge(ew, *range(shards, 0, -1)))


def shard(index, count, changes=()):
    return sample(
        "conformance", {"request.shard": {"index": index, "count": count}, **dict(changes)}
    )


def test_shards_of_cells_add_up_to_the_whole_run(ew):
    options = "--backend reference,short_pi,three_ulp_in_one_binade --op exp,sin,neg --type f32"
    whole, merged = whole_and_merged(ew, 3, FAULTS, options)
    assert merged == whole
    assert [len(backend["findings"]) > 0 for backend in whole["backends"]] == [False, True, True]
    fields = {key for cell in whole["backends"][0]["cells"] for key in cell}
    assert {"binades", "digest", "worst"} <= fields


@pytest.mark.parametrize("shards", [2, 3])
def test_cells_that_span_shards_add_up_too(ew, shards):
    layers = [{"op": ["exp", "sin"], "type": "f32", "shape": [n, 37]} for n in (9, 1, 40, 17)]
    layers += [{"op": "exp", "type": "f32"}, {"op": "neg", "type": "f32", "shape": [3]}]
    save(ew, cases={"cases": layers})
    options = [FAULTS, "--backend reference,short_pi,three_ulp_in_one_binade --cases cases.json"]
    ew.run("run", *options, "--write-expect known.json")
    known = load(ew, "known")
    [sine] = [entry for entry in known["findings"] if entry["key"].startswith("short_pi/")][:1]
    gone = {**sine, "key": "short_pi/sin/f32/crash"}
    save(ew, known={"findings": [{**sine, "note": "known"}, gone]})

    whole, merged = whole_and_merged(ew, shards, *options, "--expect known.json")
    findings = [
        [f for backend in file["backends"] for f in backend["findings"]] for file in (whole, merged)
    ]
    assert {(f["expected"], f["note"]) for f in findings[0]} == {(True, "known"), (False, "")}
    assert [gone["key"]] in [cell.get("gone") for cell in whole["backends"][1]["cells"]]
    for ours, theirs in zip(*findings, strict=True):
        assert set(theirs.pop("diagnosis")) <= set(ours.pop("diagnosis"))
    assert merged == whole


def test_back_ends_join_whatever_their_shards(ew):
    selection = "--op exp,sin --type f32"
    whole = run(ew, "whole", FAULTS, selection, "--backend reference,short_pi")
    for index in (1, 2):
        run(ew, index, selection, f"--backend reference --shard {index}/2")
    run(ew, "other", FAULTS, selection, "--backend short_pi")
    assert timeless(merge(ew, 2, "other", 1)) == timeless(whole)


def test_the_sample_comes_through_whole_and_gains_severities(ew):
    text = CONFORMANCE.read_bytes()
    (ew.folder / "saved.json").write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    merge(ew, "saved")
    merged = json.loads((ew.folder / "all.json").read_text())
    for finding in merged["backends"][0]["findings"]:
        assert finding.pop("severity") in ("unsafe", "wrong", "edge", "rounding")
        assert finding.pop("keys") == [finding["key"]]
    assert merged == json.loads(text)


def test_a_missing_or_doubled_shard_is_named(ew):
    save(
        ew, a=shard(1, 3), b=shard(2, 3), c=shard(3, 3), again=shard(2, 3), huge=shard(2, 2**31 - 1)
    )
    assert "shard 2/3 of sample is missing" in refusal(ew, "a", "c")
    assert "shards 1/3, 3/3 of sample are missing" in refusal(ew, "b")
    assert "and 2147483638 more" in refusal(ew, "huge")
    message = refusal(ew, "a", "b", "c", "again")
    assert "shard 2/3 of sample is doubled: it is in b.json and in again.json" in message


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        ("request.seed", 2, "seed ('1' and '2')"),
        ("request.suite", "full", "suite"),
        ("request.suite_version", 2, "suite version"),
        ("request.contract", "inference", "contract"),
        ("request.ops", ["exp"], "--op"),
        ("request.own_cases", [{"shape": "3"}], "own cases"),
        ("request.settings", [], "sample's options"),
        ("request.shard.count", 3, "sample's number of shards"),
        ("ewcheck_version", "9", "ewcheck version"),
        ("compiler", "Clang", "compiler"),
        ("device.label", "\x1b[2J", "--device label ('sample' and '\\x1b[2J')"),
        ("device.emulated", True, "emulation"),
        ("backends.0.vector_bytes", 32, "sample's vector bits"),
        ("backends.0.features", "fp16", "sample's features"),
    ],
)
def test_unlike_shards_are_refused(ew, place, value, cause):
    save(ew, a=shard(1, 2), b=shard(2, 2, {place: value}))
    assert f"a.json and b.json differ in {cause}" in refusal(ew, "a", "b")


def test_one_label_may_cover_several_cpu_models(ew):
    other = {"device.cpu": "Cortex-A76", "device.features": ["neon"], "device.caches": []}
    save(ew, a=shard(1, 2), b=shard(2, 2, other))
    device = merge(ew, "a", "b")["device"]
    assert device["cpu"] == "Cortex-A76 or Neoverse N1"
    assert (device["features"], device["caches"]) == (["neon"], [])


def test_an_incomplete_shard_makes_the_whole_incomplete(ew):
    save(ew, a=shard(1, 2), b=shard(2, 2, {"complete": False}))
    assert merge(ew, "a", "b", status=2)["complete"] is False


def test_an_input_is_never_written_over(ew):
    save(ew, a=sample("conformance"))
    assert "two purposes" in ew.refusal("merge", "a.json -o ./a.json")


def test_timed_runs_are_numbered_and_lose_their_aggregates(ew):
    runs = {name: sample("timed") for name in "abc"}
    for extra, file in enumerate(runs.values()):
        for record in file["benchmarks"]:
            if "real_time" in record:
                record["real_time"] += extra
    save(ew, **runs)
    save(ew, ab=merge(ew, "a", "b"))
    records = [r for r in merge(ew, "c", "ab")["benchmarks"] if r["name"].startswith("planted/add")]
    assert [record["run"] for record in records] == [1] * 5 + [2] * 5 + [3] * 5
    (ew.folder / "all.json").unlink()
    assert "doubled: it is in ab.json and in b.json" in refusal(ew, "ab", "b")


def test_benchmarks_join_only_if_they_are_alike(ew):
    counted = sample("counted")
    records = counted["benchmarks"]
    save(ew, a={**counted, "benchmarks": records[:1]}, b={**counted, "benchmarks": records[1:]})
    save(ew, timed=sample("timed"), other=sample("timed", {"context.device.cpu": "Z80"}))
    assert "doubled" in refusal(ew, "a", "a")
    assert "a.json has counted results, and timed.json has timed ones" in refusal(ew, "a", "timed")
    assert "CPU model" in refusal(ew, "timed", "other")
    assert merge(ew, "a", "b") == counted


@pytest.mark.parametrize(
    ("kind", "place", "value", "cause"),
    [
        ("conformance", "version", 2, "for a later ewcheck"),
        ("conformance", "request.shard", {"index": 0, "count": 0}, "request.shard.count: expected"),
        ("conformance", "request.shard.index", 2, "from 1 to 1, found 2"),
        ("conformance", "request.seed", -1, "request.seed"),
        ("conformance", "complete", "yes", "complete: expected true or false"),
        ("conformance", "backends", [], "no back end"),
        ("conformance", "backends.0.cells.0.counts.failed", -1, "cells[0].counts.failed: expected"),
        ("conformance", "backends.0.cells.0.worst_error", -1, "cannot be negative"),
        ("conformance", "backends.0.cells.0.binades.positive", {"x": 1}, "not a whole number"),
        ("conformance", "backends.0.cells.1.cell", "rsqrt/f32", "listed twice"),
        ("conformance", "backends.0.findings.0.cell", "add/f32", "no such cell"),
        ("conformance", "backends.0.findings", [], "failed cases, but no finding"),
        ("timed", "context.version", 2, "for a later ewcheck"),
        ("timed", "context.measure", "guessed", "unknown measure"),
        ("timed", "benchmarks.0.real_time", 0, "no run takes such a time"),
        ("timed", "benchmarks.0.time_unit", "ms", "expected 'ns'"),
        ("timed", "benchmarks.0.name", "BM_add", "expected BACKEND/OP/TYPE/WORKLOAD"),
        ("counted", "benchmarks.0.instructions", -5, "benchmarks[0].instructions: expected"),
        ("counted", "benchmarks", sample("counted")["benchmarks"][:1] * 2, "listed twice"),
    ],
)
def test_nonsense_is_refused_with_its_place(ew, kind, place, value, cause):
    save(ew, bad=sample(kind, {place: value}))
    message = refusal(ew, "bad")
    assert message.startswith("ewcheck: bad.json:1: ") and cause in message


def test_other_files_are_refused_with_the_cause(ew):
    def cause(content):
        (ew.folder / "bad.json").write_bytes(content)
        message = refusal(ew, "bad")
        assert message.startswith("ewcheck: bad.json")
        return message

    assert "cannot read bad.json: No such file" in refusal(ew, "bad")
    for kind in ("conformance", "timed"):
        text = sample_path(kind).read_bytes()
        for length in (0, 100, len(text) // 2, len(text) - 2):
            assert "cut short" in cause(text[:length])
    plain = json.dumps({"context": {"num_cpus": 2}, "benchmarks": []})
    assert "plain Google Benchmark" in cause(plain.encode())
    assert "its format is 'ewcheck-list'" in cause(b'{"format": "ewcheck-list", "version": 1}')
    assert "names no format" in cause(b"[1]")
    assert "not UTF-8" in cause(ew.save(np.zeros(3)).read_bytes())
    assert "64 levels" in cause(b"[" * 100_000)
    os.truncate(ew.folder / "bad.json", 257 << 20)
    assert "over the limit of 256 MiB" in refusal(ew, "bad")
