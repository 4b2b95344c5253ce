"""Real runs of several kinds for the report's tests, made once."""

import json
import os
from pathlib import Path

import pytest
from ew_fixture import Command, compile_plugin

ROOT = Path(__file__).resolve().parents[3]
HOSTILE = "</script><b>=1+1"


class Runs(Command):
    def make(self, name, *arguments, faults="", status=0):
        environment = {**os.environ, "FAULTS": faults, "REASON": HOSTILE}
        done = self.run(*arguments, f"--json {name}.json", env=environment)
        assert done.returncode == status, done.stderr

    def path(self, name):
        return self.folder / f"{name}.json"

    def load(self, name):
        return json.loads(self.path(name).read_text())


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    """`good`, `bad` and `known` are sweeps; `good-1` and `good-2` are shards; `bench` is timed.

    The plug-in `k` has only f32 add and sub, and gives HOSTILE as its reason for the rest.
    """
    runs = Runs(tmp_path_factory.mktemp("runs"))
    compile_plugin(ROOT / "cli/sweep/tests/faults.c", runs.folder / "k.so")

    good = "run --backend reference --op add,exp --type f32,f16 --device good"
    runs.make("good", good)
    for shard in (1, 2):
        runs.make(f"good-{shard}", good, f"--shard {shard}/2")
    faulty = "run --plugin ./k.so --op add,sub,mul --type f32 --device"
    runs.make("bad", faulty, HOSTILE, "--write-expect expect.json", faults="a", status=1)
    runs.make("known", faulty, "known --expect expect.json", faults="a")
    if os.environ["EW_CAN_TIME"] == "1":
        bench = "bench --plugin ./k.so --backend reference,k --op add,sub --type f32 --device good"
        runs.make("bench", bench, "--workload tiny,l1 --repetitions 3 --min-time 1e-5")
    return runs


@pytest.fixture
def edited(ew, runs):
    """Saves a copy of a run's file after `change(document)`, and returns its name."""

    def edit(name, change):
        if not runs.path(name).exists():
            pytest.skip("this build has no Google Benchmark")
        document = runs.load(name)
        change(document)
        path = ew.folder / f"{name}-edit{len(list(ew.folder.iterdir()))}.json"
        path.write_text(json.dumps(document))
        return path.name

    return edit


def interrupt(document):
    document["complete"] = False
    counts = document["backends"][0]["cells"][-1]["counts"]
    counts["skipped"], counts["passed"] = counts["passed"], 0


def count_instead(document):
    """Makes a timed file a counted one, which only the aarch64 build can write."""
    document["context"]["measure"] = "counted"
    document["context"]["device"]["emulated"] = True
    records = {record["run_name"]: record for record in reversed(document["benchmarks"])}
    for record in records.values():
        record["instructions"] = record["elements"] * (4 if record["backend"] == "k" else 8)
    document["benchmarks"] = list(records.values())
