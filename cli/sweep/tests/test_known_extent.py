"""`--expect` on a kernel that gets worse without getting a new finding."""

import json
import os
from pathlib import Path

import pytest
from ew_fixture import compile_plugin

HERE = Path(__file__).resolve().parent


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    return compile_plugin(HERE / "drifting.c", tmp_path_factory.mktemp("plugin") / "drifting.so")


@pytest.fixture
def run(ew, plugin):
    def with_settings(*options, **settings):
        environment = {**os.environ, **{name: str(value) for name, value in settings.items()}}
        return ew.run("run --op add --type f32 --plugin", plugin, *options, env=environment)

    with_settings("--write-expect known.json --json old.json", WRONG_FROM=100)
    return with_settings


@pytest.mark.parametrize("seed", [1, 2])
def test_the_same_kernel_passes(ew, run, seed):
    assert run(f"--expect known.json --json new.json --seed {seed}", WRONG_FROM=100).returncode == 0
    assert ew.run("gate old.json new.json").returncode == 0


@pytest.mark.parametrize(
    ("settings", "seed", "change"),
    [({"WRONG_FROM": 20}, 1, "grown"), ({"WRONG_FROM": 100, "LONGEST": 1}, 2, "less checked")],
)
def test_a_worse_kernel_fails(ew, run, settings, seed, change):
    done = run(f"--expect known.json --json new.json --seed {seed}", **settings)
    assert done.returncode == 1
    assert f'"{change.replace(" ", "_")}": "from ' in (ew.folder / "new.json").read_text()
    gate = ew.run("gate old.json new.json")
    assert gate.returncode == 1
    assert f"{change}: " in gate.stdout
    run(f"--write-expect known.json --seed {seed}", **settings)
    assert run(f"--expect known.json --seed {seed}", **settings).returncode == 0


def test_an_entry_with_no_extent_says_that_it_matched_on_its_key(ew, run):
    path = ew.folder / "known.json"
    keys = [entry["key"] for entry in json.loads(path.read_text())["findings"]]
    path.write_text(json.dumps({"findings": keys}))
    done = run("--expect known.json", WRONG_FROM=20)
    assert done.returncode == 0
    assert "matched on the key alone" in done.stderr
