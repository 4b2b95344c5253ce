"""Set-ups that could give a false pass or a false alarm."""

import json
import os
import resource
import time
from pathlib import Path

import pytest
from ew_fixture import compile_plugin

HERE = Path(__file__).resolve().parent


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    return compile_plugin(HERE / "setups.c", tmp_path_factory.mktemp("plugin") / "setups.so")


@pytest.fixture
def run(ew, plugin):
    def with_behaviours(behaviours, *arguments, name="mine", **options):
        environment = {**os.environ, "NAME": name, **dict.fromkeys(behaviours.split(), "1")}
        command = ["run --op add --type f32 --plugin", plugin, *arguments]
        if not any("--json" in argument for argument in arguments):
            command.append("--json o.json")
        return ew.run(*command, env=environment, **options)

    return with_behaviours


def swept(ew):
    return json.loads((ew.folder / "o.json").read_text())["backends"][0]


def labels(ew):
    return [finding["key"].split("/")[-1] for finding in swept(ew)["findings"]]


def counts(ew):
    return swept(ew)["cells"][0]["counts"]


def test_empty_tensors_alone_are_no_pass_unless_they_were_asked_for(ew, run, plugin):
    done = run("ONLY_EMPTY")
    assert done.returncode == 2
    assert "empty" in done.stderr
    assert counts(ew)["passed"] == 0
    assert ew.run("run --case add/f32/0,0/ordinary --plugin", plugin).returncode == 0


def test_an_oracle_that_crashes_is_named(run):
    done = run("CRASHES", "--backend reference --against mine")
    assert done.returncode == 2
    assert "the oracle mine died of signal 6" in done.stderr
    assert run("CRASHES SECOND_IS_WRONG", "--backend reference --against mine#2").returncode == 1


@pytest.mark.parametrize("known", ["CRASHES", "HANGS"])
def test_a_known_crash_or_hang_hides_no_new_fault(ew, run, known):
    run(known, "--timeout 0.5 --write-expect known.json --json old.json")
    assert run(known, "--timeout 0.5 --expect known.json").returncode == 0
    assert counts(ew)["skipped"] == 0
    assert run(f"{known} WRONG_LATER", "--timeout 0.5 --expect known.json").returncode == 1
    gate = ew.run("gate old.json o.json")
    assert gate.returncode == 1
    assert "wrong_value" in gate.stdout


def test_a_cell_that_cannot_be_finished_is_no_pass(ew, run):
    run("CRASHES_MOSTLY", "--write-expect known.json --json old.json")
    done = run("CRASHES_MOSTLY", "--expect known.json")
    assert done.returncode == 2
    assert "nearly every case ended its worker" in done.stderr
    assert ew.run("gate old.json o.json").returncode == 2


def test_a_newly_declared_overread_fails(ew, run):
    run("", "--write-expect known.json --json old.json")
    assert run("DECLARES_AN_OVERREAD OVERREADS", "--expect known.json").returncode == 1
    assert labels(ew) == []
    gate = ew.run("gate old.json o.json")
    assert gate.returncode == 1
    assert "16 bytes" in gate.stdout


def test_the_gate_notices_that_the_large_cases_were_left_out(ew, run):
    run("", "--json old.json")
    run("", "--skip-large")
    assert "--skip-large" in ew.refusal("gate", "old.json o.json")


def test_cells_after_the_first_release_do_not_count_against_an_old_plugin(ew, run):
    assert run("", "--op gelu --type bf16 --require-all --junit o.xml").returncode == 0
    declined = {cell["cell"]: cell.get("declined", "") for cell in swept(ew)["cells"]}
    assert "EW_TAKES_ALL_CELLS" in declined["gelu/f32"] == declined["add/bf16"]
    assert "<failure" not in (ew.folder / "o.xml").read_text()
    assert "EW_TAKES_CLAMP" in run("", "--clamp 0,6").stderr


def test_a_built_in_name_is_ambiguous(run):
    done = run("WRONG_LATER", "--backend reference", name="reference")
    assert done.returncode == 2
    assert "reference@1" in done.stderr
    assert run("WRONG_LATER", "--backend reference@1", name="reference").returncode == 1
    assert run("WRONG_LATER", "--backend reference@0", name="reference").returncode == 0


def test_a_handler_of_the_plugin_does_not_hide_a_stray_read(ew, run):
    assert run("OVERREADS HANDLES_SIGSEGV").returncode == 1
    assert labels(ew) == ["read_outside.past_end"]


def test_short_cases_count_when_long_vectors_are_declined(ew, run):
    (ew.folder / "c.json").write_text('{"rules": [{"op": "add", "type": "f32", "ulp": 1}]}')
    run("ONLY_SHORT")
    exact = counts(ew)
    assert run("ONLY_SHORT", "--contract c.json").returncode == 0
    assert counts(ew) == exact
    assert exact["passed"] > exact["unsupported"] > 0


def test_every_kernel_of_a_cell_is_swept(run):
    done = run("SECOND_IS_WRONG")
    assert done.returncode == 1
    assert "FAIL mine#2/add/f32/wrong_value" in done.stdout
    assert run("SECOND_IS_WRONG", "--backend mine").returncode == 1
    assert run("SECOND_IS_WRONG", "--backend mine#1").returncode == 0


@pytest.mark.parametrize("behaviour", ["IS_KILLED", "RUNS_OUT", "RUNS_OUT CRASHES"])
def test_running_out_of_memory_is_not_the_kernels_fault(ew, run, behaviour):
    done = run(behaviour)
    assert (done.returncode, labels(ew)) == (2, [])
    assert "memory" in done.stderr


def test_a_limit_on_the_address_space_gives_no_finding(ew):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))

    done = ew.run("run --backend reference --case add/f32/60000000,1/random", preexec_fn=limit)
    assert done.returncode == 2
    assert "memory" in done.stderr


def test_hangs_give_the_same_results_with_any_number_of_jobs(ew, run):
    results = []
    for jobs in (1, 3):
        run("HANGS", f"--timeout 0.5 --jobs {jobs}")
        results.append((swept(ew)["cells"], labels(ew)))
    assert results[0] == results[1]
    assert labels(ew) == ["hang"]


def test_a_closed_stderr_is_no_finding(run):
    assert run("PRINTS", preexec_fn=lambda: os.close(2)).returncode == 0


@pytest.mark.parametrize("reader_has_left", [False, True])
def test_a_stalled_or_broken_stderr_is_no_finding(run, reader_has_left):
    reader, writer = os.pipe()
    if reader_has_left:
        os.close(reader)
    assert run("PRINTS", "--timeout 2", stderr=writer).returncode == 0


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def test_a_forked_child_neither_hides_a_crash_nor_outlives_the_run(ew, run):
    assert run("FORKS CRASHES").returncode == 1
    assert labels(ew) == ["crash.abort"]
    helpers = (ew.folder / "helpers").read_text().split()
    deadline = time.monotonic() + 10
    while any(map(is_running, helpers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert helpers
    assert not any(map(is_running, helpers))


def test_flush_to_zero_excuses_subnormal_values_and_nothing_else(ew, run):
    assert run("", "--flush-to-zero").returncode == 0
    assert run("NEEDS_SUBNORMALS").returncode == 0
    assert run("NEEDS_SUBNORMALS", "--flush-to-zero").returncode == 1
    assert "--flush-to-zero" in swept(ew)["findings"][0]["replay"]
