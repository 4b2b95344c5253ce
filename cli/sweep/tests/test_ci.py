"""Known findings, JUnit and shards, as a CI job uses them."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

import pytest
from ew_fixture import compile_plugin

HERE = Path(__file__).resolve().parent
EXPECT = "--expect known.json"
WRITE = "--write-expect known.json"


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    return compile_plugin(HERE / "faults.c", tmp_path_factory.mktemp("plugin") / "k.so")


class Job:
    """One run of the plug-in, with the faults that `faults` names."""

    def __init__(self, ew, plugin, faults, *arguments, ops="add,sub", reason="no", statuses=(0, 1)):
        done = ew.run(
            f"run --type f32 --op {ops} --json out.json --junit out.xml --plugin",
            plugin,
            *arguments,
            env={**os.environ, "FAULTS": faults, "REASON": reason},
            errors="replace",
        )
        assert done.returncode in statuses, done.stderr
        self.status, self.printed = done.returncode, done.stdout
        backend = json.loads((ew.folder / "out.json").read_text())["backends"][0]
        self.findings = {finding["key"]: finding for finding in backend["findings"]}
        self.counts = {cell["cell"]: cell["counts"] for cell in backend["cells"]}
        self.gone = [key for cell in backend["cells"] for key in cell.get("gone", [])]
        self.xml = ElementTree.parse(ew.folder / "out.xml").getroot()
        self.tests = {test.get("name"): test for test in self.xml.iter("testcase")}

    def keys(self, cell):
        return [key for key, finding in self.findings.items() if finding["cell"] == cell]


@pytest.fixture
def job(ew, plugin):
    return lambda *arguments, **options: Job(ew, plugin, *arguments, **options)


def known_keys(ew):
    return [
        entry["key"] for entry in json.loads((ew.folder / "known.json").read_text())["findings"]
    ]


def test_known_findings_are_counted_apart_under_any_seed(job):
    first = job("a", WRITE)
    again = job("a", EXPECT)
    assert (first.status, again.status) == (1, 0)
    failed = first.counts["add/f32"]["failed"]
    assert again.counts["add/f32"] == {**first.counts["add/f32"], "failed": 0, "expected": failed}
    assert f"0 failed, {failed} expected" in again.printed
    assert "FAIL" not in again.printed
    assert job("a", EXPECT, "--seed 99").status == 0


def test_a_new_finding_fails_in_a_cell_with_a_known_one(job):
    known = job("a", WRITE).findings
    worse = job("ai", EXPECT)
    fresh = [key for key, finding in worse.findings.items() if not finding["expected"]]
    assert worse.status == 1
    assert fresh == [key for key in worse.findings if key not in known]
    assert worse.counts["add/f32"]["failed"] == worse.findings[fresh[0]]["cases"]
    assert worse.tests["add/f32"].find("failure").get("message") == fresh[0]


def test_a_finding_is_gone_only_from_a_run_that_sought_it(job):
    keys = job("a", WRITE).keys("add/f32")
    for options in ("", "--shard 1/2", "--suite full"):
        fixed = job("", EXPECT, options)
        assert (fixed.status, fixed.gone) == (0, sorted(keys))
        assert f"GONE {keys[0]}" in fixed.printed
    for options in ("--shard 2/2", "--shape 3", "--case add/f32/3,3/hard"):
        assert job("", EXPECT, options).gone == []
    assert job("", EXPECT, ops="sub").gone == []
    assert job("c", EXPECT).gone == []


def test_a_finding_of_own_cases_is_not_missed_by_others(ew, job):
    keys = job("l", WRITE, "--shape 7777").keys("add/f32")
    assert job("l", EXPECT).gone == job("l", EXPECT, "--shape 8").gone == []
    cases = {"format": "ewcheck-cases", "version": 1, "cases": [{"shape": [8]}, {"shape": [7777]}]}
    (ew.folder / "cases.json").write_text(json.dumps(cases))
    assert job("l", EXPECT, "--cases cases.json --shard 1/2").gone == []
    assert job("", EXPECT, "--cases cases.json").gone == sorted(keys)


def test_rewriting_keeps_notes_comments_and_what_the_run_did_not_cover(ew, job):
    first = job("as", WRITE)
    path = ew.folder / "known.json"
    key = json.dumps(first.keys("sub/f32")[0])
    text = "// Ours.\n" + path.read_text().replace('"note": ""', '"note": "bug \\"7\\" é"')
    text = text.replace(f'{{\n      "key": {key}', f'/* Sub. */\n    {{\n      "key": {key}')
    path.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())

    job("a", WRITE, ops="add")
    assert path.read_text() == text
    fixed = job("s", WRITE)
    assert f'DROPPED {first.keys("add/f32")[0]}: bug "7" é' in fixed.printed
    assert "k/add/f32/" not in path.read_text()
    assert text.endswith(path.read_text().split("[\n", 1)[1])
    assert job("s", EXPECT).findings[json.loads(key)]["note"] == 'bug "7" é'


def test_a_file_of_version_one_opens_whole(ew, job):
    stored = (HERE / "expectations-v1.json").read_text()
    (ew.folder / "known.json").write_text(stored)
    job("", EXPECT, WRITE)
    findings = stored.removesuffix("\n}\n")
    assert (ew.folder / "known.json").read_text().startswith(findings + ',\n  "cells": {')


def test_entries_may_be_written_by_hand(ew, job):
    add, sub = (job("as").keys(cell) for cell in ("add/f32", "sub/f32"))
    entries = add + [{"key": key, "note": None} for key in sub]
    (ew.folder / "known.json").write_text(json.dumps({"findings": entries}))
    assert job("as", EXPECT).status == 0
    assert job("s", EXPECT).gone == sorted(add)
    (ew.folder / "known.json").write_text(json.dumps({"findings": entries + add}))
    assert "listed twice" in ew.refusal("run", EXPECT)


def test_results_tell_an_edited_contract_but_not_a_reformatted_one(ew):
    def identity(contract):
        done = ew.run(
            "run --backend reference --case abs/s8/1/all --json r.json --contract", contract
        )
        assert done.returncode == 0, done.stderr
        return json.loads((ew.folder / "r.json").read_text())["request"]["contract"]

    def of_text(text):
        (ew.folder / "c.json").write_text(text)
        return identity("c.json")

    first = of_text('{"rules": [{"op": "exp", "ulp": 4}]}')
    assert of_text('{"base": "strict", /* why */ "rules": [{"ulp": 4.0, "op": "exp"}]}') == first
    assert of_text('{"rules": [{"op": "exp", "ulp": 5}]}') != first
    assert of_text('{"base": "inference", "rules": [{"op": "exp", "ulp": 4}]}') != first
    assert identity(HERE.parents[1] / "data/tests/contract-v1.json") == "première#50e80628"


def test_no_file_is_overwritten_by_mistake(ew):
    (ew.folder / "mine.json").write_text("{}")
    for options in ("--write-expect mine.json", "--expect mine.json"):
        assert "'findings' is missing" in ew.refusal("run", options)
    assert "two purposes" in ew.refusal("run", "--expect mine.json --junit ./mine.json")
    assert "two purposes" in ew.refusal("run", "--plugin mine.json --json mine.json")
    assert (ew.folder / "mine.json").read_text() == "{}"
    (ew.folder / "c.json").write_text('{"rules": []}')
    for output in ("--json", "--junit", "--write-expect"):
        assert "two purposes" in ew.refusal("run", "--contract c.json", output, "c.json")


def test_require_all_fails_on_unsupported_and_skipped_cases(job):
    lenient, strict = job("", ops="add,mul"), job("", "--require-all", ops="add,mul")
    assert (lenient.status, strict.status) == (0, 1)
    assert lenient.tests["mul/f32"].find("skipped").get("message") == "unsupported: no"
    assert strict.tests["mul/f32"].find("failure").get("message") == "unsupported: no"
    assert job("", "--require-all").status == 0
    assert job("c", WRITE).status == 1
    assert job("c", EXPECT, statuses=(2,)).status == 2
    assert job("c", EXPECT, "--require-all").status == 1


def test_junit_has_a_test_for_each_cell(job):
    job("s", WRITE)
    run = job("as", EXPECT, ops="add,sub,mul")
    suite = run.xml.find("testsuite")
    assert [suite.get(name) for name in ("tests", "failures", "skipped")] == ["3", "1", "2"]
    # Jenkins' xUnit schema rejects `skipped` on the root.
    assert run.xml.attrib == {"name": "ewcheck", "tests": "3", "failures": "1", "errors": "0"}
    replay = run.findings[run.keys("add/f32")[0]]["replay"]
    assert replay in run.tests["add/f32"].find("failure").text
    assert run.tests["sub/f32"].find("skipped").get("message").startswith("expected: k/sub/f32/")


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("]]><a b='\"'>&amp;\té\r\n", "]]><a b='\"'>&amp;\té\r\n"),
        ("</script><b>=1+1<!--", "</script><b>=1+1<!--"),
        ("\x01\x1b[0m\ufffe\uffff", "\\x01\\x1b[0m\ufffd\ufffd"),
        (b"caf\xe9\xed\xa0\x80\xf0\x9f", "caf\\xe9\\xed\\xa0\\x80\\xf0\\x9f"),
    ],
)
def test_junit_holds_any_text(job, text, kept):
    run = job("", ["--device", text], ops="add,mul", reason=os.fsdecode(text))
    assert run.xml.find(".//property[@name='device']").get("value") == kept
    assert run.tests["mul/f32"].find("skipped").get("message") == "unsupported: " + kept


@pytest.mark.parametrize("selection", ["", "--cases cases.json"])
def test_shards_together_equal_the_whole_run(ew, job, selection):
    layers = [{"shape": [length]} for length in (5, 64, 7777)]
    cases = {"format": "ewcheck-cases", "version": 1, "cases": layers}
    (ew.folder / "cases.json").write_text(json.dumps(cases))
    whole = job("ils", WRITE, selection)
    written = (ew.folder / "known.json").read_text()
    (ew.folder / "known.json").unlink()
    shards = [job("ils", WRITE, selection, f"--shard {i}/2") for i in "12"]
    assert (ew.folder / "known.json").read_text() == written
    assert known_keys(ew) == sorted(whole.findings)
    for key, finding in whole.findings.items():
        assert finding["cases"] == sum(
            s.findings[key]["cases"] for s in shards if key in s.findings
        )
    for cell, counts in whole.counts.items():
        parts = [shard.counts[cell] for shard in shards if cell in shard.counts]
        assert counts == {outcome: sum(part[outcome] for part in parts) for outcome in counts}
