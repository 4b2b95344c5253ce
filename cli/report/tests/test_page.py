"""The HTML report in headless Chromium."""

import os

import pytest
from browser import Browser
from report_runs import HOSTILE, ROOT, count_instead, interrupt

PAINTED = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(x => x)"
SERIES = "c => Chart.getChart(c).data.datasets.map(s => [s.label, s.data.map(p => [p.x, p.y])])"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(os.environ["EW_CHROMIUM"], tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def show(ew, browser):
    """Opens a report of some files. By the end of the test, the console must be silent."""

    def open_report(*files, **size):
        assert ew.run("report", *files, "-o report.html").returncode == 0
        browser.open(ew.folder / "report.html", **size)
        return browser

    yield open_report
    assert browser.complaints() == []


@pytest.fixture
def everything(runs):
    return [runs.path(name) for name in ("good-1", "good-2", "bench", "known", "bad")]


def charts(page):
    """Each chart's series, by its title."""
    assert all(page.each("canvas", PAINTED))
    titles = page.each("canvas", "c => c.ariaLabel")
    return dict(zip(titles, map(dict, page.each("canvas", SERIES)), strict=True))


def test_a_failing_cell_opens_its_findings(show, runs, everything):
    page = show(*everything)
    assert page.texts("h1") == ["1 of 3 devices failed"]
    assert page.texts(".device h2 a") == [HOSTILE, "known", "good"]
    assert page.texts(".device .badge") == ["✕Failed", "!Known findings", "✓Passed"]

    page.click(".device a", HOSTILE)
    assert page.texts(".grid button") == ["FAIL ∞", "✓", "n/a"]
    page.click(".grid .failed")
    finding = runs.load("bad")["backends"][0]["findings"][0]
    (shown,) = page.texts("dialog[open]")
    for text in (finding["key"], finding["detail"], finding["examples"][0]["got"]):
        assert text in shown
    assert page.texts("dialog .command code")[0] == finding["replay"]
    page.click("dialog button", "Close")
    page.click(".grid .unsupported")
    assert HOSTILE in page.texts("dialog[open] dd")
    assert page.texts("b") == []


def test_the_findings_table_shows_severity_got_and_expected(show, runs):
    page = show(runs.path("bad"))
    finding = runs.load("bad")["backends"][0]["findings"][0]
    assert finding["severity"] in page.texts(".sweeps strong")[0]
    page.click(".device a")
    row = dict(zip(page.texts(".findings thead th")[1:], page.texts(".findings td"), strict=False))
    assert row["Severity"] == finding["severity"]
    for column in ("Got", "Expected"):
        assert row[column] == finding["examples"][0][column.lower()].replace(" ", "")


@pytest.mark.parametrize("alone", [False, True])
def test_the_overview_shows_a_plug_ins_speed(ew, show, edited, alone):
    def plant(document):
        records = document["benchmarks"]
        sizes = {record["name"]: record["bytes"] for record in records if "bytes" in record}
        for record in records:
            rate = 4 if record["name"].startswith("k/") else 2
            record["real_time"] = sizes[record["run_name"]] / rate
        records[:] = [r for r in records if not (alone and r["name"].startswith("reference/"))]

    file = edited("bench", plant)
    compared = "" if alone else ", 2.00\u00d7 the fastest other back end"
    assert show(file).texts(".benches .peer") == ["k 4 GB/s in 4 benchmarks" + compared]
    markdown = ew.run("report", file, "-o /dev/stdout --format markdown").stdout
    assert f"| k | timed | 4 | 4 GB/s | {'' if alone else '2.00'} |" in markdown


def test_it_works_by_keyboard(show, everything):
    page = show(*everything)

    def focused():
        return page.value("document.activeElement.title")

    for key in ("Tab", "Enter", "Tab", "Tab"):
        page.press(key)
    assert focused().startswith("add/f32: failed")
    page.press("ArrowRight")
    page.press("ArrowDown")
    page.press("Enter")
    assert page.texts("dialog[open] h2")[0].startswith("sub/f32")
    page.press("Escape")
    assert page.texts("dialog[open]") == []
    assert focused().startswith("sub/f32: passed")


def test_the_charts_hold_the_files_figures(show, runs, everything):
    page = show(*everything)
    page.click(".device a", "good")
    drawn = charts(page)
    cells = {cell["cell"]: cell for cell in runs.load("good")["backends"][0]["cells"]}
    for side, errors in cells["exp/f32"]["binades"].items():
        stored = {int(exponent): error for exponent, error in errors.items()}
        assert dict(drawn[f"exp/f32, {side} inputs"]["reference"]) == pytest.approx(
            stored, abs=1e-4
        )

    lines = drawn["add/f32: throughput against size, timed"]
    assert list(lines) == ["reference", "k (peer)", "copy limit"]
    records = [r for r in runs.load("bench")["benchmarks"] if r["name"] == "k/add/f32/l1"]
    size, least = records[0]["bytes"], min(record["real_time"] for record in records)
    assert lines["k (peer)"][1] == pytest.approx([size, size / least], rel=1e-4)
    ratios = drawn["reference, tiny: over the fastest peer, timed"]
    assert (len(ratios["slower"] + ratios["faster"]), len(ratios["spread"])) == (2, 6)

    page.click("summary", "as a table")
    assert "2⁰" in page.texts("details th")


def test_an_infinite_error_is_drawn(show):
    page = show(ROOT / "validation/tests/results-v1.json")
    page.click(".device a")
    ((exponent, height),) = charts(page)["rsqrt/f32, positive inputs"]["infinite error"]
    assert exponent == -127 and height > 1.25


def test_devices_are_compared_within_one_measure(show, edited, everything):
    def emulate(document):
        document["context"]["device"].update(emulated=True)

    page = show(*everything, edited("bench", emulate), edited("bench", count_instead))
    page.click("nav a", "Compare")
    assert page.texts(".grid tbody th") == ["add/f32"]
    page.click(".picker label:has(input:not(:checked))")
    assert page.texts(".grid button") == ["FAIL ∞", "known ∞", "✓"]
    assert page.texts(".tab") == ["timed under emulation", "counted", "timed"]
    assert "say nothing about real hardware" in page.texts(".warning")[0]
    page.click(".tab", "counted")
    (line,) = charts(page)["add/f32: throughput against size, counted"].values()
    assert [rate for _, rate in line] == [12 / 8, 12 / 8]
    assert not any("GB/s" in text for text in page.texts("figcaption"))
    page.click(".grid button.expected")
    assert page.texts("dialog[open] h2") == ["add/f32k on known"]


def test_an_interrupted_run_says_so(show, edited):
    page = show(edited("good", interrupt))
    assert page.texts("h1") == ["1 of 1 device incomplete"]
    page.click(".device a")
    assert "interrupted" in page.texts(".warning")[0]
    assert len(page.texts(".grid .skipped")) == 1


def test_any_text_stays_text_and_fits_a_phone(show, runs, edited):
    """Every free string in the files gets markup, so cells and causes are unknown ones too."""
    fixed = {"format", "measure", "run_type", "time_unit", "error", "worst_error", "binades"}
    fixed |= {"severity", "fail_on"}

    def mark(value, key=""):
        if isinstance(value, dict) and key not in fixed:
            value.update({name: mark(member, name) for name, member in value.items()})
        elif isinstance(value, list):
            value[:] = map(mark, value)
        elif isinstance(value, str) and key not in fixed:
            return value + "<!--<script><b><img src=x>"
        return value

    page = show(*[edited(name, mark) for name in ("bad", "good", "bench")], width=380)
    for step in (".device a", ".grid .failed", "#to-overview", ".benches a", "#to-compare"):
        page.click(step)
        assert "<img src=x>" in page.texts("main")[0]
        assert page.texts("b, img") == []
        assert page.value("document.documentElement.scrollWidth") <= 380
