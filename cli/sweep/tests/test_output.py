"""How the terminal, JUnit and the reports show severities, small plug-ins and foreign text."""

import csv
import json
import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from ew_fixture import compile_plugin

HERE = Path(__file__).resolve().parent
SEVERITIES = ["unsafe", "wrong", "edge", "rounding"]
WORST_FIRST = ["div/f32", "mul/f32", "sub/f32", "add/f32"]
FILES = "--json r.json --junit r.xml"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return compile_plugin(HERE / "mixed.c", tmp_path_factory.mktemp("plugin") / "mixed.so")


@pytest.fixture
def mixed(ew, library):
    """Runs a command on the plug-in of mixed.c."""

    def run(*arguments, ops=4, text="plain", broken="", **options):
        environment = {**os.environ, "OPS": str(ops), "TEXT": text, "BROKEN": broken}
        return ew.run(*arguments, "--plugin", library, env=environment, **options)

    return run


def junit_of(ew):
    root = ElementTree.parse(ew.folder / "r.xml").getroot()
    return {test.get("name"): test[0] for test in root.iter("testcase")}


def report_of(ew, kind):
    assert ew.run(f"report r.json -o report.{kind}").returncode == 0
    return (ew.folder / f"report.{kind}").read_text()


def rows_of(ew):
    return list(csv.DictReader(report_of(ew, "csv").splitlines(keepends=True)))


def page_of(ew):
    """The data that the HTML page has for its first sweep."""
    index, detail = re.findall(
        r'application/json" id="[^"]*">(.*?)</script>', report_of(ew, "html")
    )
    return {**json.loads(index)["devices"][0]["sweeps"][0], **json.loads(detail)["sweeps"][0]}


def distinct(items):
    return list(dict.fromkeys(items))


def test_every_output_gives_the_worst_first(ew, mixed):
    done = mixed("run --type f32", FILES)
    assert done.returncode == 1
    printed = re.findall(r"^FAIL .* \(severity (\w+)\)", done.stdout, re.MULTILINE)
    assert printed == sorted(printed, key=SEVERITIES.index) and distinct(printed) == SEVERITIES
    failures = [(name, test.get("type")) for name, test in junit_of(ew).items()][:4]
    assert failures == list(zip(WORST_FIRST, SEVERITIES, strict=True))
    assert [(row["cell"], row["severity"]) for row in rows_of(ew)[:4]] == failures
    assert [finding["severity"] for finding in page_of(ew)["findings"]] == printed
    markdown = report_of(ew, "md")
    assert re.findall(r"^\| mixed/.*? \| (\w+) \| FAILED", markdown, re.MULTILINE) == printed
    for finding in json.loads((ew.folder / "r.json").read_text())["backends"][0]["findings"]:
        for example in finding["examples"][:1]:
            assert f"| {example['got']} | {example['expected']} |" in markdown


@pytest.mark.parametrize(("least", "status"), [("edge", 1), ("wrong", 0)])
def test_a_finding_below_fail_on_is_shown_and_neither_fails_nor_passes(ew, mixed, least, status):
    done = mixed("run --op add,sub --type f32 --fail-on", least, FILES, ops=2)
    assert (done.returncode, "FAIL" in done.stdout) == (status, bool(status))
    assert re.search(
        r"^TOLERATED mixed/add/f32/\S+ in .*\(severity rounding\)", done.stdout, re.MULTILINE
    )
    assert re.search(r"^  add +tolerated", done.stdout, re.MULTILINE)
    assert f"below --fail-on {least} does not fail the run" in done.stdout
    tests = junit_of(ew)
    assert [tests[cell].tag for cell in ("add/f32", "sub/f32")] == [
        "skipped",
        "failure" if status else "skipped",
    ]
    assert "does not fail: mixed/add/f32/" in tests["add/f32"].get("message")
    row = rows_of(ew)[1]
    assert (row["cell"], row["outcome"]) == ("add/f32", "tolerated") and int(row["failed"]) > 0
    assert page_of(ew)["verdict"] == ("failed" if status else "tolerated")
    assert "so it does not fail" in report_of(ew, "md")


def test_cells_that_were_never_offered_are_one_count(ew, mixed):
    total = len(json.loads(mixed("list --json").stdout)["cells"])
    count = f"{total - 1} cells are not offered"
    for command in ("list", f"run {FILES}"):
        printed = mixed(command, ops=1).stdout
        assert count in printed and "n/a" not in printed and "bit vectors" not in printed
        assert len(printed.splitlines()) < 25
    tests = junit_of(ew)
    assert list(tests) == ["add/f32", "not offered"]
    assert tests["not offered"].tag == "skipped" and count in tests["not offered"].get("message")
    page = page_of(ew)
    assert [cell["cell"] for cell in page["cells"]] == ["add/f32"] and count in page["unoffered"]
    assert count in report_of(ew, "md")
    assert mixed("run --type f32 --require-all --fail-on unsafe", FILES, ops=1).returncode == 1
    assert junit_of(ew)["not offered"].tag == "failure"


@pytest.mark.parametrize(
    ("change", "outcome", "verdict"),
    [
        ({"less_checked": "WHY"}, "failed", "failed"),
        ({"skipped_because": "WHY", "counts": {"skipped": 3}}, "skipped", "incomplete"),
        ({"finding": {"grown": "WHY", "expected": False}}, "failed", "failed"),
        ({"finding": {"keys": ["mixed/add/f32/WHY"]}}, "expected", "expected"),
    ],
)
def test_reports_say_what_a_file_records(ew, mixed, change, outcome, verdict):
    mixed("run --op add --type f32 --write-expect known.json")
    assert mixed("run --op add --type f32 --expect known.json", FILES).returncode == 0
    results = json.loads((ew.folder / "r.json").read_text())
    (cell,) = results["backends"][0]["cells"]
    results["backends"][0]["findings"][0].update(change.get("finding", {}))
    cell.update({**change, "counts": {**cell["counts"], **change.get("counts", {})}})
    (ew.folder / "r.json").write_text(json.dumps(results))
    assert (rows_of(ew)[0]["outcome"], page_of(ew)["verdict"]) == (outcome, verdict)
    assert all("WHY" in text for text in (report_of(ew, "md"), str(rows_of(ew)), str(page_of(ew))))


ESCAPES = "<\x1b[2J\x07\x08\x7f\u009b31m\nFAIL forged>"


def assert_harmless(*texts):
    for text in texts:
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f]", text), text


@pytest.mark.parametrize("broken", ["", "name", "open", "run"])
def test_a_plug_ins_text_cannot_control_the_terminal(ew, mixed, broken):
    shown = ""
    for command in (
        "list",
        "list --json",
        "eval add -a 1 -b 1",
        "eval min -a 1 -b 1",
        "run --op add,min --type f32 --junit /dev/stdout",
        "run --type f32 --json /dev/stdout",
        "run --op add,min --type f32 --json r.json",
    ):
        done = mixed(command, ops=1, text=ESCAPES, broken=broken)
        assert_harmless(done.stdout, done.stderr)
        assert "\nFAIL forged" not in done.stdout
        shown += done.stdout + done.stderr
    assert "\\x1b[2J" in shown or (broken == "name" and "name" in shown)


def test_a_files_text_cannot_control_the_terminal(ew, mixed):
    (ew.folder / "c.json").write_text(json.dumps({"name": ESCAPES, "rules": []}))
    (ew.folder / "bad.json").write_text(json.dumps({ESCAPES: 1}))
    known = [{"key": "mixed/add/f32/" + ESCAPES, "note": ESCAPES}]
    (ew.folder / "known.json").write_text(json.dumps({"findings": known}))
    runs = [
        mixed(
            "run --op add,min --type f32 --contract c.json --expect known.json", FILES, text=ESCAPES
        ),
        ew.run("verify abs -a 1 --got 2 --contract c.json"),
        ew.run("run --cases bad.json"),
        ew.run("run", ["--" + ESCAPES]),
        *[ew.run("report r.json -o /dev/stdout --format", kind) for kind in ("csv", "markdown")],
    ]
    for done in runs:
        assert_harmless(done.stdout, done.stderr)
        assert "x1b" in done.stdout + done.stderr
    assert_harmless(ew.run("merge r.json -o /dev/stdout").stdout, report_of(ew, "html"))


def test_a_file_on_standard_output_has_it_to_itself(ew, mixed):
    selection = "run --op add --type f32"
    piped = mixed(selection, "--write-expect known.json --json /dev/stdout")
    assert json.loads(piped.stdout)["complete"] and "FAIL" in piped.stderr
    assert (
        ElementTree.fromstring(mixed(selection, "--junit /dev/stdout").stdout).get("tests") == "1"
    )
    assert json.loads(mixed(selection, "--write-expect /dev/stdout").stdout)["findings"]
    with (ew.folder / "r.json").open("w") as file:
        mixed(selection, "--expect known.json --json /dev/stdout", stdout=file)
    assert json.loads(ew.run("merge r.json -o /dev/stdout").stdout)["complete"]
    assert mixed("list --json list.json").stdout == ""
    listed = (ew.folder / "list.json").read_text()
    assert mixed("list --json /dev/stdout").stdout == mixed("list --json").stdout == listed
    assert "two purposes" in mixed(selection, "--json /dev/stdout --junit /dev/stdout").stderr
    quiet = mixed(selection, "--json /dev/null --junit /dev/null", stdout=subprocess.DEVNULL)
    assert (quiet.returncode, quiet.stderr) == (1, "")
