"""Reading a results file takes under ten times its size in memory."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from samples import sample_path

SIZE = 4_000_000

# A child starts with its parent's peak, so the parent has to be smaller than pytest is.
MEASURE = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(os.waitstatus_to_exitcode(status), usage.ru_maxrss * 1024)
"""


def measure(ew, command, file):
    """The exit status, the peak of resident bytes, and the messages."""
    words = [sys.executable, "-IS", "-c", MEASURE, *ew.program, *command.format(file).split()]
    done = subprocess.run(words, cwd=ew.folder, capture_output=True, text=True, check=True)
    return *map(int, done.stdout.split()[-2:]), done.stderr


def copies(item, key):
    return [{**item, key: f"n{i}"} for i in range(SIZE // len(json.dumps(item)))]


def many_back_ends(file):
    file["backends"] = copies(file["backends"][0], "name")


def many_findings(file):
    findings = file["backends"][0]["findings"]
    # As in a real file, no two findings list the same key.
    findings += [
        {**copy, "keys": [f"{copy['cause']}.{copy['kind']}"]}
        for copy in copies(findings[0], "kind")
    ]


def many_empty_texts(file):
    file["request"]["ops"] = [""] * (SIZE // 4)


@pytest.mark.parametrize(
    ("grow", "command", "status"),
    [
        (many_back_ends, "report {} -o out.html", 0),
        (many_back_ends, "merge {} -o out.json", 0),
        (many_findings, "report {} -o out.html", 0),
        (many_findings, "gate {0} {0}", 0),
        (many_empty_texts, "report {} -o out.csv", 2),
    ],
)
def test_a_large_file_takes_under_ten_times_its_size(ew, runs, grow, command, status):
    if re.search(rb"__[at]san_init", Path(ew.program[0]).read_bytes()):
        pytest.skip("a sanitizer takes memory of its own")
    file = runs.load("good" if grow is many_back_ends else "bad")
    grow(file)
    size = (ew.folder / "large.json").write_text(json.dumps(file))
    _, idle, _ = measure(ew, command, sample_path("conformance"))
    got, peak, messages = measure(ew, command, "large.json")
    assert got == status, messages
    assert size < peak - idle < 10 * size
    assert ("so many small values" in messages) == (status == 2)
