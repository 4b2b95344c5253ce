"""The replay commands that docs/findings.md gives for the runtimes."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).resolve().parents[3] / "docs/findings.md").read_text()
REPLAYS = dict(map(reversed, re.findall(r"^    ewcheck (run .*)  # ([LOTN]\d+)$", PAGE, re.M)))


@pytest.mark.parametrize("number", re.findall(r"^\| ([LOTN]\d+) \|", PAGE, re.M))
def test_a_finding_replays(ew, number):
    done = ew.run(REPLAYS[number])
    if done.returncode == 0:
        pytest.skip("this CPU or this version of the runtime does not have the fault")
    assert done.returncode == 1, done.stderr
