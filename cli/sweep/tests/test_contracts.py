"""A team's own terms: sweeping under a contract file, and writing one."""

import json
import os
import re
from pathlib import Path

import pytest
from ew_fixture import Command, compile_plugin

HERE = Path(__file__).resolve().parent
ADD = "--op add --type qasymm8"
RATIOS = {"op": "add", "steps": 1, "scale_ratio": [0.001, 16]}


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    library = tmp_path_factory.mktemp("plugin") / "inexact.so"
    compile_plugin(HERE / "inexact.c", library, "-O2")
    return ["--plugin", str(library)]


@pytest.fixture(scope="module")
def written(tmp_path_factory, plugin):
    """The file that --write-contract writes for the plug-in, and what the command prints."""
    ew = Command(tmp_path_factory.mktemp("written"))
    selection = "--op add,max,exp,sin,neg,abs --type f32,qasymm8"
    done = ew.run("run", plugin, selection, "--write-contract ours.json", timeout=300)
    assert done.returncode == 1, done.stderr
    return ew.folder / "ours.json", done.stdout


def contract(ew, *rules):
    (ew.folder / "c.json").write_text(json.dumps({"rules": rules}))
    return "--contract c.json"


def sweep(ew, *options, **environment):
    done = ew.run("run", *options, "--json out.json", env={**os.environ, **environment})
    assert done.returncode in (0, 1), done.stderr
    return json.loads((ew.folder / "out.json").read_text())["backends"][0]


def failing(backend):
    return {finding["cell"] for finding in backend["findings"]}


def test_a_range_of_scales_excuses_the_rest_and_loses_no_case(ew, plugin):
    anywhere = sweep(ew, plugin, ADD, contract(ew, {"op": "add", "steps": 1}))
    within = sweep(ew, plugin, ADD, contract(ew, RATIOS))
    assert (failing(anywhere), failing(within)) == ({"add/qasymm8"}, set())
    assert within["cells"][0]["counts"]["passed"] == sum(anywhere["cells"][0]["counts"].values())
    assert not failing(sweep(ew, plugin, ADD, "--contract c.json --qa 1000,3"))


def test_given_scales_outside_the_range_are_not_a_pass(ew, plugin):
    options = contract(ew, RATIOS)
    for command in (
        f"run {ADD} --qa 100,0 --qo 1,0",
        "run --case add/qasymm8/8,8/ordinary/qa=100,0",
        "verify add --type qasymm8 -a 1 -b 1 --got 101 --qa 100,0 --qb 1,0 --qo 1,0",
    ):
        assert "a scale ratio of 100, and c.json covers only 0.001 to 16" in ew.refusal(
            command, options
        )


def test_a_finding_replays_within_the_range_of_scales(ew, plugin):
    options = contract(ew, {"op": "add", "scale": [0.001, 0.1]})
    findings = sweep(ew, plugin, ADD, options)["findings"]
    assert findings
    for finding in findings:
        assert ew.run("run", plugin, options, "--case", finding["case_id"]).returncode == 1


def test_a_relative_bound_may_hold_for_some_inputs_only(ew, plugin):
    everyday = {"op": "div", "a": [1, 100], "b": [1, 100]}
    for highest, cells in ((100, set()), (50, {"div/f32"})):
        band = {"op": "div", "where": {"b": [1, highest]}, "relative": 1e-6}
        assert (
            failing(sweep(ew, plugin, "--op div --type f32", contract(ew, everyday, band))) == cells
        )


def test_unspecified_nans_are_not_judged_and_are_not_a_pass(ew, plugin):
    rule = {"op": "max", "any_zero_sign": True, "ulp": 1}
    [finding] = sweep(ew, plugin, "--op max --type f32", contract(ew, rule))["findings"]
    options = contract(ew, {**rule, "nan_inputs": "unspecified"})
    assert not failing(sweep(ew, plugin, "--op max --type f32", options))
    assert "says nothing of" in ew.refusal("run", plugin, options, "--case", finding["case_id"])
    assert ew.run("verify max -a nan,1 -b 2,2 --got 2,2", options).returncode == 0
    assert "nothing could be checked" in ew.refusal("verify max -a nan -b 2 --got 2", options)


@pytest.mark.parametrize("seed", [1, 7, 8])
def test_a_kernel_meets_its_written_contract_but_for_what_is_listed(ew, plugin, written, seed):
    path, printed = written
    selection = "--op add,max,exp,sin,neg,abs --type f32,qasymm8"
    left = sweep(ew, plugin, selection, f"--seed {seed} --contract", path)
    assert failing(left) == {"neg/f32", "abs/f32"}
    for text in (printed, path.read_text()):
        assert re.search(r"abs/f32/read_outside.*no contract relaxes", text)
        assert re.search(r"neg/f32/wrong_value.*everyday inputs", text)


def test_a_slightly_worse_kernel_breaks_it(ew, plugin, written):
    worse = sweep(ew, plugin, "--op add,exp --type f32,qasymm8 --contract", written[0], WORSE="1")
    assert failing(worse) == {"exp/f32", "add/qasymm8"}


def test_it_allows_only_what_each_kernel_needs(written):
    rules = json.loads(re.sub("//.*", "", written[0].read_text()))["rules"]
    by_cell = {rule.pop("cell"): rule for rule in rules if "where" not in rule}
    assert by_cell.pop("max/f32") == {"any_zero_sign": True, "nan_inputs": "unspecified"}
    assert by_cell["add/qasymm8"]["steps"] == 1
    assert 4 <= by_cell["add/qasymm8"]["scale_ratio"][1] < 256
    assert by_cell["sin/f32"]["absolute"] < 1e-4
    assert {cell: set(rule) for cell, rule in by_cell.items()} == {
        "add/qasymm8": {"steps", "scale_ratio"},
        "exp/f32": {"ulp", "flush_subnormals"},
        "sin/f32": {"ulp", "absolute", "a"},
    }


def test_an_accurate_kernel_gets_less_than_strict_allows(ew):
    done = ew.run("run --backend reference --op exp,neg --type f16 --write-contract c.json")
    assert done.returncode == 0
    [rule] = json.loads(re.sub("//.*", "", (ew.folder / "c.json").read_text()))["rules"]
    assert rule["cell"] == "exp/f16" and 0.5 <= rule["ulp"] < 0.6


def test_what_cannot_give_a_contract_is_refused(ew):
    for options in ("--shard 1/2", "--suite exhaustive", "--case abs/s8/1/all"):
        assert "takes no --case" in ew.refusal("run --write-contract new.json", options)
    assert "two purposes" in ew.refusal("run --write-contract c.json", contract(ew))
