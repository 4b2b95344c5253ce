"""`ewcheck run` and `ewcheck list`, as a user runs them."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

EWCHECK = os.environ["EWCHECK"].split(";")
RUN = [*EWCHECK, "run", "--backend", "reference"]


def call(command):
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


@pytest.fixture
def sweep(tmp_path):
    """Runs a sweep that must pass, and returns its results and what it printed."""

    def run(*arguments):
        done = call([*RUN, *arguments, "--json", tmp_path / "results.json"])
        assert done.returncode == 0, done.stderr
        return json.loads((tmp_path / "results.json").read_text()), done.stdout

    return run


def cells_of(results):
    return {cell["cell"]: cell for cell in results["backends"][0]["cells"]}


def test_a_sweep_prints_a_matrix_and_keeps_its_results(sweep):
    results, printed = sweep("--op", "exp,sub.saturate", "--type", "f32,s16", "--seed", "7")
    cells = cells_of(results)
    assert list(cells) == ["sub.saturate/s16", "sub.saturate/s16.u8.s16", "exp/f32"]
    assert results["complete"]
    assert results["request"]["seed"] == 7
    assert results["device"]["emulated"] == (len(EWCHECK) > 1)
    assert 0.49 < cells["exp/f32"]["worst_error"] <= 0.5
    assert max(cells["exp/f32"]["binades"]["negative"].values()) <= 0.5
    assert ["exp", "0.50", "a", "-"] in [line.split() for line in printed.splitlines()]
    passed = sum(cell["counts"]["passed"] for cell in cells.values())
    assert f"reference: {passed} passed, 0 failed" in printed


def test_shards_together_equal_the_whole_run(sweep):
    selection = ["--op", "log,neg", "--type", "f32,f16,qasymm8"]
    parts = [cells_of(sweep(*selection, "--shard", f"{i}/4", "--jobs", "1")[0]) for i in "1234"]
    whole = cells_of(sweep(*selection)[0])
    assert sum(map(len, parts)) == len(whole)
    assert {name: cell for part in parts for name, cell in part.items()} == whole


def test_the_worst_case_replays(sweep):
    worst = cells_of(sweep("--op", "sin", "--type", "f32")[0])["sin/f32"]["worst"]
    assert cells_of(sweep("--case", worst["case_id"])[0])["sin/f32"]["worst"] == worst


def test_exhaustive_names_the_worst_input(sweep):
    results, printed = sweep("--suite", "exhaustive", "--op", "rsqrt", "--type", "f16")
    assert len(cells_of(results)["rsqrt/f16"]["binades"]["positive"]) == 32
    assert "worst of rsqrt/f16: a = " in printed


def test_a_label_stays_text(sweep):
    for label, kept in [("</b>\"é'", "</b>\"é'"), (b"caf\xe9", "caf\\xe9")]:
        results, _ = sweep("--case", "abs/s8/1/random", "--device", label)
        assert results["device"]["label"] == kept


def test_a_finding_gives_exit_1_and_a_command_that_a_shell_can_run(tmp_path):
    # No kernel gets through this many elements before the first look at the clock.
    slow = "pow/f32/9000000,1/hard"
    device = "it's $HOME; `x`"
    flags = ["--case", slow, "--timeout", "0.001", "--seed", "5", "--cl-device", device]
    done = call([*RUN, *flags, "--json", tmp_path / "results.json"])
    assert done.returncode == 1
    finding = json.loads((tmp_path / "results.json").read_text())["backends"][0]["findings"][0]
    assert finding["key"] == "reference/pow/f32/hang"
    assert f"replay: {finding['replay']}\n" in done.stdout
    words = call(["sh", "-c", "printf '%s\\n' " + finding["replay"]]).stdout.splitlines()
    assert f"--cl-device={device}" in words
    assert call(EWCHECK[:-1] + words).returncode == 1


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("--op ad", "did you mean 'add'"),
        ("--type f33", "did you mean 'f32'"),
        ("--backend referenc", "did you mean 'reference'"),
        ("--suite ful", "did you mean 'full'"),
        ("--op pow --type u8", "nothing selected"),
        ("--suite exhaustive --type u8", "nothing selected"),
        ("--op pow --shard 4/4", "shard is empty"),
        ("--shard 0/2", "I from 1 to N"),
        ("--timeout nan", '--timeout: "nan" is not a number from'),
        ("--timeout 0", '--timeout: "0" is not a number from'),
        ("--seed -1", 'ewcheck: --seed: "-1" is not a number from 0 to 18446744073709551615'),
        ("--seed 18446744073709551616", "--seed"),
        ("--jobs 0x2", "--jobs"),
        ("--shard 1", "I from 1 to N"),
        ("--case add/f32/2,3/random", "do not broadcast"),
        ("--case add/f32/2,2/random/threads=2", "nothing could be checked"),
        ("--json no/such/folder.json", "cannot write"),
    ],
)
def test_bad_usage_gives_exit_2_and_the_cause(arguments, reason):
    done = call(RUN + arguments.split())
    assert done.returncode == 2
    assert reason in done.stderr


def start_long_sweep(*arguments):
    """Returns once its two workers are running."""
    process = subprocess.Popen(
        [*RUN, "--suite", "exhaustive", "--op", "sin", "--type", "f32", "--jobs", "2", *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )
    wait_until(lambda: len(living_members(process.pid)) == 3)
    return process


def living_members(session):
    members = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, its_session = stat.read_text().rpartition(")")[2].split()[:4]
        except OSError:
            continue
        if int(its_session) == session and state != "Z":
            members.append(stat)
    return members


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_ctrl_c_leaves_results_marked_incomplete(tmp_path):
    process = start_long_sweep("--json", tmp_path / "results.json")
    os.killpg(process.pid, signal.SIGINT)
    assert b"interrupted" in process.communicate(timeout=60)[1]
    assert process.returncode == 2
    assert not living_members(process.pid)
    results = json.loads((tmp_path / "results.json").read_text())
    counts = cells_of(results)["sin/f32"]["counts"]
    assert not results["complete"]
    assert counts["failed"] == 0
    assert counts["passed"] < counts["skipped"] == 4096 - counts["passed"]


def test_workers_die_with_their_parent():
    process = start_long_sweep()
    process.kill()
    process.communicate(timeout=60)
    wait_until(lambda: not living_members(process.pid))


def test_list_gives_each_back_end_its_kernels_or_a_reason():
    listed = json.loads(call([*EWCHECK, "list", "--json"]).stdout)
    assert len(listed["cells"]) == 604
    assert listed["backends"][0]["cells"][0] == {
        "cell": "add/f32",
        "kernel": "scalar",
        "refusal": "",
    }
    for backend in listed["backends"]:
        if backend["available"]:
            assert [cell["cell"] for cell in backend["cells"]] == listed["cells"]
        else:
            done = call([*EWCHECK, "run", "--backend", backend["name"]])
            assert done.returncode == 2
            assert backend["reason"] in done.stderr


def test_openmp_threads_do_not_spin_in_a_sweep(monkeypatch):
    monkeypatch.setenv("OMP_DISPLAY_ENV", "verbose")
    monkeypatch.delenv("OMP_WAIT_POLICY", raising=False)
    settings = call([*RUN, "--case", "abs/s8/1/random"]).stderr
    if "GOMP_SPINCOUNT" not in settings:
        pytest.skip("not built with GCC's OpenMP")
    assert "GOMP_SPINCOUNT = '0'" in settings


def test_numbers_are_decimal(sweep):
    results, _ = sweep("--case", "abs/s8/1/random", "--seed", "010")
    assert results["request"]["seed"] == 10


@pytest.mark.parametrize("option", ["--seed", "--device", "--save"])
def test_an_empty_value_is_refused(option):
    done = call([*RUN, option, ""])
    assert done.returncode == 2
    assert f"{option}: its value is empty" in done.stderr
