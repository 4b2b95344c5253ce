"""`ewcheck gate` on real counts of Arm instructions."""

import pytest
from planted import build_planted
from samples import load


@pytest.mark.usefixtures("can_count")
def test_a_planted_rise_of_five_percent_fails(ew):
    options = "--measure counted --plugin ./planted.so --backend planted --op add,sub --type f32"
    for name, extra in (("old", 0), ("same", 0), ("new", 5)):
        build_planted(ew.folder, f"-DEXTRA={extra}")
        assert ew.run("bench", options, f"--json {name}.json").returncode == 0
    old, new = (load(ew, name)["benchmarks"][0]["instructions"] for name in ("old", "new"))
    assert 1.045 < new / old <= 1.05
    assert ew.run("gate old.json same.json").returncode == 0
    done = ew.run("gate old.json new.json")
    assert done.returncode == 1
    assert "slower  planted/add/f32/l1" in done.stdout and "1 regression(s)" in done.stdout
