"""`ewcheck gate` on sweeps and counts. test_gate_timed.py has the timings."""

from xml.etree import ElementTree

import pytest
from planted import build_planted
from samples import load, sample, sample_path, save

CELL = "backends.0.cells.1"
KINDS = ("conformance", "timed", "counted", "modelled")


def gate(ew, old, new, *options, status):
    save(ew, old=old, new=new)
    done = ew.run("gate old.json new.json", *options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def rows(printed):
    """The change and the name in each row of the table."""
    cells = [[cell.strip() for cell in line.split("  ") if cell] for line in printed.splitlines()]
    return [tuple(row[:2]) for row in cells if len(row) > 2][1:]


def counted(**instructions):
    records = [
        {"name": f"neon/{op}/f32/l1", "elements": 8}
        | ({"instructions": count} if isinstance(count, int) else count)
        for op, count in instructions.items()
    ]
    return sample("counted", {"benchmarks": records})


@pytest.mark.parametrize("kind", KINDS)
def test_each_sample_passes_against_itself(ew, kind):
    done = ew.run("gate", sample_path(kind), sample_path(kind))
    assert (done.returncode, done.stderr) == (0, "")
    assert "PASS" in done.stdout and kind in done.stdout


def test_a_planted_wrong_result_fails(ew):
    for name, define in (("good", "-DWRONG=0"), ("bad", "-DWRONG=1")):
        build_planted(ew.folder, define)
        ew.run(f"run --plugin ./planted.so --op add,sub --type f32 --json {name}.json")
    good, bad = load(ew, "good"), load(ew, "bad")
    printed = gate(ew, good, bad, status=1)
    key = bad["backends"][0]["findings"][0]["key"]
    assert rows(printed)[0] == ("new finding", key)
    assert rows(printed)[-1] == ("larger error", "planted/sub/f32")
    assert "Replay the first: " in printed
    gate(ew, good, bad, "--op add", status=0)
    gate(ew, bad, bad, status=0)
    assert "0 still show" in gate(ew, bad, good, status=0)


@pytest.mark.parametrize(
    ("changes", "row"),
    [
        ({f"{CELL}.worst_error": 1e-9}, ("larger error", "sample/rsqrt/f16")),
        ({f"{CELL}.cell": "later/f8"}, ("gone", "sample/rsqrt/f16")),
        ({f"{CELL}.counts.passed": 39}, ("less checked", "sample/rsqrt/f16")),
        ({f"{CELL}.counts.passed": 0, "request.seed": 2}, ("less checked", "sample/rsqrt/f16")),
        ({"backends.0.findings.0.kind": "nan"}, ("new finding", "sample/rsqrt/f32/inaccurate.nan")),
    ],
)
def test_what_is_worse_in_a_sweep(ew, changes, row):
    assert rows(gate(ew, sample("conformance"), sample("conformance", changes), status=1)) == [row]


def test_a_newer_suite_is_a_possible_cause(ew):
    old, newer = sample("conformance"), {"request.suite_version": 2}
    gate(ew, old, sample("conformance", {**newer, f"{CELL}.counts.passed": 39}), status=0)
    printed = gate(ew, old, sample("conformance", {**newer, f"{CELL}.worst_error": 1}), status=1)
    assert "Possible cause: the new file has a newer suite version" in printed


def test_narrowing_excuses_only_what_it_leaves_out(ew):
    old, new = sample("conformance"), sample("conformance")
    old["backends"].append({**old["backends"][0], "name": "lost"})
    del new["backends"][0]["cells"][1]
    assert len(rows(gate(ew, old, new, status=1))) == 3
    assert len(rows(gate(ew, old, new, "--backend sample", status=1))) == 1
    gate(ew, old, new, "--backend sample --type f32", status=0)
    assert "nothing was compared" in gate(ew, old, new, "--op add", status=2)
    assert "did you mean 'lost'" in gate(ew, old, new, "--backend last", status=2)


@pytest.mark.parametrize(
    ("kind", "place", "value", "cause"),
    [
        ("conformance", "request.contract", "inference", "contract"),
        ("conformance", "request.oracle", "neon", "oracle"),
        ("conformance", "request.suite", "full", "suite"),
        ("timed", "context.device.cpu", "Z80", "CPU model"),
        ("timed", "context.cores.0.cpu", 7, "cores"),
        ("counted", "context.compiler", "GCC 99", "compiler"),
        ("counted", "context.device.vector_bytes", 64, "vector length"),
        ("counted", "benchmarks.0.elements", 1, "the elements of"),
        ("modelled", "context.model", "cortex-x9", "model"),
    ],
)
def test_unlike_files_need_force(ew, kind, place, value, cause):
    old, new = sample(kind), sample(kind, {place: value})
    assert f"cannot be compared: they differ in {cause}" in gate(ew, old, new, status=2)
    assert f"Forced: the files differ in {cause}" in gate(ew, old, new, "--force", status=0)


def test_what_force_does_not_allow(ew):
    whole = sample("conformance")
    for other, cause in (
        (sample("conformance", {"complete": False}), "is incomplete"),
        (sample("conformance", {"request.shard.count": 2}), "shard 2/2 of sample is missing"),
        (sample("counted"), "has counted"),
    ):
        assert cause in gate(ew, whole, other, "--force", status=2)
        assert cause in gate(ew, other, whole, "--force", status=2)
    assert "two purposes" in gate(ew, whole, whole, "--markdown old.json", status=2)
    assert "--threshold" in gate(ew, whole, whole, "--threshold nan", status=2)


def test_counts_have_a_threshold_and_the_worst_come_first(ew):
    failed = {"error_occurred": True, "error_message": "wrong at [0]", "unsupported": False}
    declined = {**failed, "unsupported": True}
    old = counted(
        add=100, sub=100, mul=100, div=100, min=100, max=100, neg=100, abs=100, exp=failed
    )
    new = counted(
        add=102, sub=103, mul=150, min=declined, max=failed, neg=50, exp=failed, log=failed
    )
    new["benchmarks"].append({**old["benchmarks"][7], "inexact": "at [3]"})
    assert [
        (change, name.split("/")[1]) for change, name in rows(gate(ew, old, new, status=1))
    ] == [
        *(("wrong", op) for op in ("abs", "log", "max")),
        ("gone", "div"),
        ("less checked", "min"),
        ("slower", "mul"),
        ("slower", "sub"),
    ]
    gate(ew, old, new, "--op add,sub --threshold 3", status=0)
    gate(ew, old, new, "--op add --threshold 1.9", status=1)


def test_text_from_a_file_stays_text(ew):
    cmarkgfm = pytest.importorskip("cmarkgfm")
    hostile = "</script><b>=1+1 a|b\\| `c` *d* _e_ [f](g) www.h.org http://i.org j@k.org &lt;\n\x1b"
    failed = {"error_occurred": True, "error_message": hostile}
    printed = gate(ew, counted(add=1), counted(add=failed), "--markdown gate.md", status=1)
    spelled = hostile.replace("\n", "\\x0a").replace("\x1b", "\\x1b")
    assert spelled in printed
    html = cmarkgfm.github_flavored_markdown_to_html((ew.folder / "gate.md").read_text())
    cells = list(ElementTree.fromstring(f"<p>{html}</p>").iter("td"))
    assert [cell.text for cell in cells] == [
        "wrong",
        "neon/add/f32/l1",
        "1 instructions",
        "failed",
        spelled,
    ]
    assert "j@k" not in html
