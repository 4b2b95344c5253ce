"""`ewcheck gate` on timings, which are drawn from a seed. ci/gate-experiment takes real ones."""

import numpy as np
import pytest
from samples import sample, save
from test_gate import gate, rows


def timed(times, copies=None, baseline=None):
    """Each is indexed by benchmark, run and repetition."""
    records = [
        {"name": f"{backend}/add/f32/w{index}", "elements": 8, "run": run + 1}
        | {"real_time": float(time), "time_unit": "ns"}
        for backend, table in (("k", times), ("copy", copies), ("k@old", baseline))
        if table is not None
        for (index, run, _), time in np.ndenumerate(table)
    ]
    file = sample("timed", {"benchmarks": records})
    new = {**file["context"]["backends"][0], "name": "k"}
    old = [] if baseline is None else [{**new, "name": "k@old", "baseline_of": "k"}]
    file["context"]["backends"] = [*old, new]
    return file


def draw(random, shape, drift=0.0, busy=0.0):
    """About 1 us. A run drifts as a whole, and with the chance `busy` takes 1.8 times as long."""
    runs = (*shape[:2], 1)
    level = np.exp(random.normal(0, drift, runs)) * np.where(random.random(runs) < busy, 1.8, 1)
    return 1000 * level * (1 + random.exponential(0.01, shape))


def draw_rounds(random, benchmarks=20, rounds=100):
    """An old and a new side on a bad machine. Half of the rounds run at half speed, and a fifth of
    the timings are interrupted for ten times their length."""
    shape = (benchmarks, 1, rounds)
    level = np.where(random.random(shape) < 0.5, 2, 1)
    return [level * draw(random, shape) * np.where(random.random(shape) < 0.2, 11, 1) for _ in "on"]


def gate_one(ew, file, *options, status):
    save(ew, both=file)
    done = ew.run("gate both.json", *options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_a_slowdown_must_pass_the_threshold_and_the_noise(ew):
    random = np.random.default_rng(1)
    old, new = (draw(random, (1, 10, 1)) for _ in range(2))
    gate(ew, timed(old), timed(1.2 * new), status=1)
    gate(ew, timed(old), timed(1.2 * new), "--threshold 25", status=0)
    scattered = 1.2 * new * np.geomspace(0.9, 3, 10)[:, None]
    assert rows(gate(ew, timed(old), timed(scattered), status=0))[0][0] == "uncertain"


@pytest.mark.parametrize("runs", [1, 2])
@pytest.mark.parametrize(
    ("ratio", "change"), [(1.2, "uncertain"), (1.8, "uncertain"), (2, "slower")]
)
def test_steady_repetitions_do_not_show_how_runs_differ(ew, runs, ratio, change):
    random = np.random.default_rng(1)
    old, copies, new, new_copies = (draw(random, (10, runs, 30)) for _ in range(4))
    new[7] *= ratio
    printed = gate(ew, timed(old, copies), timed(new, new_copies), status=change == "slower")
    assert rows(printed) == [(change, "k/add/f32/w7")]
    assert "bench --baseline" in printed


def test_more_benchmarks_need_more_evidence(ew):
    old = np.tile(1000 * np.geomspace(1, 1.2, 5)[:, None], (200, 1, 1))
    new = old.copy()
    new[0] *= 1.2
    gate(ew, timed(old[:10]), timed(new[:10]), status=1)
    gate(ew, timed(old), timed(new), status=0)


def test_too_few_repetitions_is_not_a_pass(ew):
    times = draw(np.random.default_rng(1), (3, 1, 5))
    gate(ew, timed(times), timed(times), status=0)
    for new in (times[..., :4], 2 * times[..., :4]):
        assert "too few repetitions" in gate(ew, timed(times), timed(new), status=2)


def test_copies_do_not_hide_a_slowdown_of_everything(ew):
    random = np.random.default_rng(1)
    old, copies, new, new_copies = (draw(random, (30, 1, 10), drift=0.01) for _ in range(4))
    printed = gate(ew, timed(old, copies), timed(2.5 * new, 2.5 * new_copies), status=1)
    assert "30 regression(s)" in printed and "10 more are not shown" in printed
    assert "Possible cause: the machine" in printed


@pytest.mark.parametrize("seed", range(5))
def test_merged_runs_see_through_drift_and_busy_moments(ew, seed):
    random = np.random.default_rng(seed)
    old, new = (draw(random, (50, 15, 2), drift=0.03, busy=0.3) for _ in range(2))
    gate(ew, timed(old), timed(new), status=0)
    new[7] *= 1.2
    assert rows(gate(ew, timed(old), timed(new), status=1))[0] == ("slower", "k/add/f32/w7")


def test_merged_runs_see_through_a_machine_that_is_mostly_at_half_speed(ew):
    random = np.random.default_rng(1)
    old, new = (draw(random, (20, 30, 2), drift=0.03, busy=0) for _ in range(2))
    old[:, 7:] *= 2
    new[:, 5:] *= 2
    gate(ew, timed(old), timed(new), status=0)
    new[7] *= 1.2
    assert rows(gate(ew, timed(old), timed(new), status=1))[0] == ("slower", "k/add/f32/w7")


@pytest.mark.parametrize("seed", range(5))
def test_rounds_see_through_a_busy_machine(ew, seed):
    old, new = draw_rounds(np.random.default_rng(seed))
    gate_one(ew, timed(new, baseline=old), status=0)
    new[7] *= 1.2
    slow = timed(new, baseline=old)
    assert rows(gate_one(ew, slow, "--backend k", status=1)) == [("slower", "k/add/f32/w7")]
    gate_one(ew, slow, "--threshold 25", status=0)


@pytest.mark.parametrize(("slower_rounds", "change"), [(15, "uncertain"), (16, "slower")])
def test_rounds_get_the_sign_test(ew, slower_rounds, change):
    # A fair coin shows 15 or more heads in 20 with a chance of 2.1%, and 16 or more with 0.6%.
    old = np.full((1, 1, 20), 1000)
    new = old * np.where(np.arange(20) < slower_rounds, 1.5, 0.9)
    printed = gate_one(ew, timed(new, baseline=old), status=change == "slower")
    assert rows(printed) == [(change, "k/add/f32/w0")]


def test_too_few_or_unpaired_rounds_are_not_a_pass(ew):
    times = np.full((1, 1, 7), 1000)
    gate_one(ew, timed(2 * times, baseline=times), status=1)
    short = times[..., :6]
    assert "need 7 or more" in gate_one(ew, timed(2 * short, baseline=short), status=2)
    assert "numbers of rounds" in gate_one(ew, timed(times, baseline=short), status=2)


def test_a_benchmark_that_only_the_baseline_has_is_gone(ew):
    old, new = draw_rounds(np.random.default_rng(1), benchmarks=2)
    assert rows(gate_one(ew, timed(new[:1], baseline=old), status=1)) == [("gone", "k/add/f32/w1")]


@pytest.mark.parametrize("kind", ["conformance", "timed"])
def test_one_file_without_a_baseline_is_refused(ew, kind):
    assert "needs two files" in gate_one(ew, sample(kind), status=2)


def test_two_files_are_compared_without_their_baselines(ew):
    times = draw(np.random.default_rng(1), (2, 1, 10))
    gate(ew, timed(times, baseline=times), timed(times, baseline=9 * times), status=0)
    gate(ew, timed(times, baseline=times), timed(times), status=0)


def test_runs_with_a_baseline_merge_only_with_each_other(ew):
    old, new = draw_rounds(np.random.default_rng(1), benchmarks=1)
    first, second = (timed(1.2 * new[..., i::2], baseline=old[..., i::2]) for i in range(2))
    save(ew, first=first, second=second, plain=timed(new))
    assert ew.run("merge first.json second.json -o all.json").returncode == 0
    assert rows(ew.run("gate all.json").stdout) == [("slower", "k/add/f32/w0")]
    assert "differ in --baseline" in ew.refusal("merge first.json plain.json -o all.json")


def test_files_checked_against_different_contracts_need_force(ew):
    other = sample("timed", {"context.request.contract": "inference"})
    assert "differ in contract ('strict' and" in gate(ew, sample("timed"), other, status=2)
