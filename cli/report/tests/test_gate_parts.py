"""The gate and `merge` on results whose cells have parts, and whose findings have extents."""

import pytest
from samples import load, sample, save
from test_gate import gate, rows

CELL = "backends.0.cells.0"
FINDING = "backends.0.findings.0"
NAME = "sample/rsqrt/f32"
KEY = f"{NAME}/inaccurate.zero"


def part(cases, checked=None, error=1):
    return {"cases": cases, "checked": cases if checked is None else checked, "worst_error": error}


def extent(cases, severity="edge"):
    return {"cases": cases, "severity": severity}


def swept(changes=(), seed=1):
    """The sample of suite version 1, as version 2 would have it. Each seed has another error."""
    own = f"sample, seed {seed}"
    return sample(
        "conformance",
        {
            "request.suite_version": 2,
            "request.seed": seed,
            f"{CELL}.worst_error": 100,
            f"{CELL}.parts": {"core": part(89), own: part(300, error=seed)},
            f"{FINDING}.severity": "edge",
            f"{FINDING}.extent": {"core": extent(9), own: extent(seed)},
            **dict(changes),
        },
    )


def with_finding(file, label, severity, where="core"):
    cause, _, kind = label.partition(".")
    findings = file["backends"][0]["findings"]
    fields = {"cause": cause, "kind": kind, "severity": severity, "replay": f"replay {label}"}
    findings.append({**findings[0], **fields, "extent": {where: extent(1, severity)}})
    return file


def test_one_build_passes_against_itself_under_other_seeds_and_suites(ew):
    gate(ew, swept(), swept(seed=50), status=0)
    gate(ew, sample("conformance"), swept({f"{CELL}.overread_bytes": 16}, seed=50), status=0)
    other = sample("conformance", {"request.seed": 5, f"{CELL}.worst_error": 0.5})
    assert "2 cell(s) the files share no cases" in gate(ew, other, swept(), status=0)
    gate(ew, other, sample("conformance"), status=0)


@pytest.mark.parametrize(
    ("changes", "row", "words"),
    [
        ({f"{FINDING}.extent.core": extent(10)}, ("grown", KEY), "9 case(s)  10 case(s)"),
        ({f"{FINDING}.extent.core": extent(2, "wrong")}, ("grown", KEY), "edge  wrong"),
        ({f"{CELL}.parts.core": part(89, error=2)}, ("larger error", NAME), "in 'core'"),
        ({f"{CELL}.parts.core": part(89, 88)}, ("less checked", NAME), "88 of 89"),
        ({f"{CELL}.parts": {"own, seed 2": part(389, 10)}}, ("less checked", NAME), "10 of 389"),
        ({f"{CELL}.overread_bytes": 16}, ("less checked", NAME), "over-read"),
    ],
)
def test_what_is_worse_under_another_seed(ew, changes, row, words):
    printed = gate(ew, swept(), swept(changes, seed=2), status=1)
    assert rows(printed) == [row]
    assert words in printed


def test_a_baseline_without_parts_still_catches_growth(ew):
    old = sample("conformance", {f"{CELL}.worst_error": 1})
    assert rows(gate(ew, old, swept({f"{FINDING}.extent.core": extent(10)}), status=1)) == [
        ("grown", KEY)
    ]
    gate(ew, old, swept({f"{FINDING}.extent.core": extent(9, "wrong")}), status=0)
    gate(ew, old, swept({f"{CELL}.parts.core": part(89, error=2)}), status=1)
    gate(ew, old, with_finding(swept(), "inaccurate.nan", "edge", "paths"), status=1)


def test_what_varies_or_was_cut_short_is_not_compared(ew):
    more = {f"{FINDING}.extent.core": extent(50), f"{CELL}.parts.core": part(89, error=7)}
    gate(ew, swept(), swept({**more, f"{FINDING}.intermittent": True}), status=0)
    short = {f"{CELL}.counts.skipped": 70, f"{CELL}.parts.core": part(89, 19)}
    gate(ew, swept(short), swept(more), status=0)


def test_any_label_matches_but_each_cause_must_be_known(ew):
    renamed = {f"{FINDING}.kind": "nan", f"{FINDING}.keys": [KEY]}
    assert "1 still show and 0" in gate(ew, swept(), swept(renamed), status=0)
    gate(ew, swept(renamed), swept(), status=0)
    two_causes = swept({f"{FINDING}.keys": [KEY, f"{NAME}/unwritten"]})
    assert rows(gate(ew, swept(), two_causes, status=1)) == [("new finding", KEY)]


@pytest.mark.parametrize(
    ("label", "severity", "where", "status"),
    [
        ("inaccurate.nan", "edge", "sample, seed 2", 0),
        ("inaccurate.nan", "edge", "core", 1),
        ("inaccurate", "wrong", "sample, seed 2", 1),
        ("inconsistent", "rounding", "sample, seed 2", 1),
    ],
)
def test_another_seed_may_show_another_symptom_of_an_old_fault(ew, label, severity, where, status):
    new = with_finding(swept(seed=2), label, severity, where)
    assert f"{NAME}/{label}" in gate(ew, swept(), new, status=status)
    gate(ew, swept(seed=2), new, status=1)


def test_skipped_cases_are_not_a_pass(ew):
    skips = {f"{CELL}.counts.skipped": 4, f"{CELL}.skipped_because": "the oracle \x1b crashed"}
    skips[f"{CELL}.parts.core"] = part(89, 85)
    for old in (swept(), swept(skips)):
        printed = gate(ew, old, swept(skips), status=2)
        assert f"skipped 4 case(s), as in {NAME}: the oracle \\x1b crashed" in printed
        assert "\x1b" not in printed
    gate(ew, swept(), with_finding(swept(skips), "hang", "unsafe"), status=1)


def test_findings_are_sorted_and_filtered_by_severity(ew):
    new = swept({f"{FINDING}.extent.core": extent(80), f"{CELL}.parts.core": part(89, error=2)})
    with_finding(new, "inconsistent", "rounding")
    gate(ew, swept(), new, "--fail-on edge", status=1)
    assert "3 change(s) are less severe" in gate(ew, swept(), new, "--fail-on wrong", status=0)
    printed = gate(ew, swept(), with_finding(new, "crash.abort", "unsafe"), status=1)
    table = [line.replace("new finding", "new").split() for line in printed.splitlines()[1:4]]
    assert [(row[0], row[2]) for row in table] == [
        ("new", "unsafe"),
        ("grown", "edge"),
        ("new", "rounding"),
    ]
    assert "Replay the first: replay crash.abort" in printed
    assert "1 regression(s)" in gate(ew, swept(), new, "--fail-on unsafe", status=1)
    gate(ew, swept(), swept({f"{CELL}.parts.core": part(89, 88)}), "--fail-on unsafe", status=1)
    assert "did you mean 'edge'" in gate(ew, swept(), new, "--fail-on egde", status=2)


def test_shards_add_up_so_that_the_gate_sees_their_growth(ew):
    def shard(index, changes):
        half = {"request.shard": {"index": index, "count": 2}, f"{CELL}.parts": {"core": part(40)}}
        return swept({**half, f"{FINDING}.extent": {"core": extent(5)}, **changes})

    worse = {
        f"{FINDING}.severity": "wrong",
        f"{FINDING}.extent": {"core": extent(6, "wrong"), "paths": extent(1)},
        f"{FINDING}.keys": [KEY, f"{NAME}/inaccurate.nan"],
        f"{FINDING}.intermittent": True,
        f"{FINDING}.grown": "from 5 to 6",
    }
    files = {}
    for name, changes in (
        ("same", {}),
        ("more", {f"{FINDING}.extent.core": extent(6)}),
        ("worse", worse),
    ):
        save(ew, a=shard(1, {}), b=shard(2, changes))
        assert ew.run("merge a.json b.json -o all.json").returncode == 0
        files[name] = load(ew, "all")
    [finding] = files["worse"]["backends"][0]["findings"]
    assert finding["extent"] == {"core": extent(11, "wrong"), "paths": extent(1)}
    for field in ("severity", "keys", "intermittent", "grown"):
        assert finding[field] == worse[f"{FINDING}.{field}"]
    assert "10 case(s)  11 case(s)" in gate(ew, files["same"], files["more"], status=1)


def test_a_symptom_in_one_shard_joins_its_cause_in_another(ew):
    def merged_keys(first, second):
        for index, file in enumerate((first, second), 1):
            file["request"]["shard"] = {"index": index, "count": 2}
        save(ew, a=first, b=second)
        assert ew.run("merge a.json b.json -o all.json").returncode == 0
        return [(f["key"], f["cases"]) for f in load(ew, "all")["backends"][0]["findings"]]

    traced = {f"{FINDING}.kind": "tail", f"{FINDING}.keys": [KEY]}
    assert merged_keys(swept(), swept(traced)) == [(f"{NAME}/inaccurate.tail", 18)]
    both = with_finding(swept(traced), "inaccurate.zero", "wrong")
    assert merged_keys(swept(), both) == [(KEY, 18), (f"{NAME}/inaccurate.tail", 9)]
