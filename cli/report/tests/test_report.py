"""`ewcheck report`: grouping, figures, users' text and bad input. test_page.py has the browser."""

import csv
import json
import re
from html.parser import HTMLParser

import pytest
from report_runs import HOSTILE, count_instead, interrupt

TEXTS = [HOSTILE, "<!--<script>", "=1+1", "+1", "-1", "@a", " \t=1", "'a\",b'", "a\r\n# b|c\\|é"]
TEXTS += ["*a* [b](c) `d` ~~e~~ &amp; {style} http://a.example _f_ \\"]


class Elements(HTMLParser):
    """Each element of a page, with the text that follows its start."""

    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.found.append([tag, ""])

    def handle_data(self, text):
        if self.found:
            self.found[-1][1] += text

    def texts(self, tag):
        return [text.rstrip("\n") for name, text in self.found if name == tag]

    def tags(self):
        return [tag for tag, _ in self.found]


def report(ew, name, *files):
    done = ew.run("report", *files, "-o", name)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    return (ew.folder / name).read_bytes().decode()


def rows_of(ew, *files):
    return list(csv.DictReader(report(ew, "r.csv", *files).splitlines(keepends=True)))


def index_of(ew, *files):
    return json.loads(Elements(report(ew, "r.html", *files)).texts("script")[0])["devices"]


def labelled(text):
    return lambda document: document["device"].update(label=text)


def test_devices_come_worst_first(ew, runs, edited):
    def halt(document):
        interrupt(document)
        labelled("halted")(document)

    def decline(document):
        labelled("idle")(document)
        del document["backends"][0]["cells"][:2]
        document["backends"][0]["findings"] = []

    files = [
        *map(runs.path, ["good", "known", "bad"]),
        edited("good", halt),
        edited("bad", decline),
    ]
    assert [(device["name"], device["verdict"]) for device in index_of(ew, *files)] == [
        (HOSTILE, "failed"),
        ("halted", "incomplete"),
        ("idle", "unchecked"),
        ("known", "expected"),
        ("good", "passed"),
    ]
    markdown = report(ew, "r.md", *files)
    assert "5 device(s), 1 failed, 1 incomplete, 1 unchecked, 1 expected, 1 passed." in markdown
    assert "| halted | reference | incomplete | 1 skipped, 3 passed | interrupted, " in markdown
    assert runs.load("bad")["backends"][0]["findings"][0]["replay"] in markdown


def test_csv_has_each_cell_with_its_outcome(ew, runs):
    rows = rows_of(ew, runs.path("bad"), runs.path("known"))
    outcomes = ["failed", "passed", "unsupported", "expected", "passed", "unsupported"]
    assert [row["outcome"] for row in rows] == outcomes
    for row, cell in zip(rows, runs.load("bad")["backends"][0]["cells"], strict=False):
        assert {name: int(row[name]) for name in cell["counts"]} == cell["counts"]
    assert [row["worst_error"] for row in rows[:3]] == ["inf", "0", ""]
    assert rows[0]["reason"].startswith("k/add/f32/wrong_value")


def test_a_cell_that_declined_some_cases_is_not_a_plain_pass(ew, edited):
    def decline(document):
        document["backends"][0]["cells"][0]["counts"]["unsupported"] = 1

    assert [row["outcome"] for row in rows_of(ew, edited("good", decline))[:2]] == [
        "partial",
        "passed",
    ]


def test_shards_are_shown_as_their_whole(ew, runs):
    whole = rows_of(ew, runs.path("good"))
    joined = rows_of(ew, runs.path("good-2"), runs.path("good-1"))
    assert [{**row, "file": ""} for row in joined] == [{**row, "file": ""} for row in whole]
    assert "shard" in ew.refusal("report", runs.path("good-1"), "-o refused.html")


def test_one_label_on_other_hardware_is_another_device(ew, runs, edited):
    other = edited("good", lambda document: document["device"].update(cpu="Other"))
    fewer_cores = edited("good", lambda document: document["device"].update(cores=77))
    first, second = index_of(ew, runs.path("good"), other, fewer_cores)
    assert (first["name"], second["name"]) == ("good", "good (2)")
    assert second["hardware"].startswith("Other, ")
    assert all("other hardware" in device["notes"][0] for device in (first, second))
    assert [sweep["name"] for sweep in first["sweeps"]] == ["reference", "reference (2)"]
    assert "more than once" in first["notes"][1]


def test_a_second_run_does_not_hide_a_failure(ew, runs, edited):
    (device,) = index_of(ew, runs.path("bad"), edited("known", labelled(HOSTILE)))
    assert [sweep["verdict"] for sweep in device["sweeps"]] == ["failed", "expected"]
    assert device["verdict"] == "failed"


def keep(workload, threads=1):
    def change(document):
        records = document["benchmarks"]
        records[:] = [record for record in records if record["run_name"].endswith(workload)]
        document["context"]["request"]["threads"] = threads

    return change


def test_bench_files_are_joined_only_if_alike_and_disjoint(ew, edited):
    changes = [keep("tiny"), keep("l1", threads=2), keep("l1"), keep("l1")]
    rows = rows_of(ew, *[edited("bench", change) for change in changes])
    assert sorted((row["run"], row["workload"]) for row in rows[::6]) == [
        ("timed", "l1"),
        ("timed", "tiny"),
        ("timed (2)", "l1"),
        ("timed, 2 threads", "l1"),
    ]


def test_ratios_are_to_the_fastest_peer_with_their_spread(ew, edited):
    times = {"reference": [20, 10, 16], "k": [30, 45, 90], "slow": [31, 31, 31], "copy": [1, 1, 1]}

    def plant(document):
        records = [r for r in document["benchmarks"] if r["run_type"] == "iteration"]
        for record in [record for record in records if record["name"].startswith("k/")]:
            name = "slow" + record["run_name"][1:]
            records.append({**record, "backend": "slow", "name": name, "run_name": name})
        for record in records:
            record["real_time"] = times[record["name"].split("/")[0]][record["repetition_index"]]
            if record["name"].startswith("reference/sub/f32/"):
                record["real_time"] *= 12
        backends = document["context"]["backends"]
        backends.append({**backends[-1], "name": "slow", "peer": True})
        document["benchmarks"] = records

    file = edited("bench", plant)
    rows = {row["backend"]: row for row in rows_of(ew, file) if row["cell"] == "add/f32"}
    figures = ["nanoseconds", "peer", "ratio", "ratio_low", "ratio_high"]
    assert [rows["reference"][name] for name in figures] == ["10", "k", "3", "1.875", "4.5"]
    assert [rows[name]["peer"] for name in ("k", "slow", "copy")] == ["slow", "k", ""]
    summary = (
        "| reference | l1 | 2 | 1 | 0.87 | 0.25 (0.16 to 0.38) in sub/f32 | 3.00 (1.88 to 4.50)"
    )
    assert summary in report(ew, "r.md", file)


def test_measures_are_never_in_one_column(ew, edited):
    emulated = edited("bench", lambda document: document["context"]["device"].update(emulated=True))
    files = [emulated, edited("bench", count_instead)]
    assert {
        (row["kind"], row["run"], bool(row["nanoseconds"]), bool(row["instructions"]))
        for row in rows_of(ew, *files)
    } == {("timed", "timed under emulation", True, False), ("counted", "counted", False, True)}
    assert report(ew, "r.md", *files).count("say nothing about real hardware") == 1


@pytest.mark.parametrize(("backend", "verdict"), [("reference", "failed"), ("k", "passed")])
def test_a_wrong_kernel_in_a_benchmark_is_shown(ew, runs, edited, backend, verdict):
    def spoil(document):
        name = f"{backend}/add/f32/l1"
        records = document["benchmarks"]
        record = next(record for record in records if record["run_name"] == name)
        records[:] = [record for record in records if record["run_name"] != name]
        records.append({**record, "error_occurred": True, "error_message": "bad sum"})
        records[-1]["unsupported"] = False

    files = [runs.path("good"), edited("bench", spoil)]
    (device,) = index_of(ew, *files)
    assert (device["verdict"], device["benches"][0]["wrong"]) == (verdict, 1)
    assert f"| {backend}/add/f32/l1 | bad sum |" in report(ew, "r.md", *files)


@pytest.mark.parametrize("text", TEXTS)
def test_text_stays_text(ew, edited, text):
    def plant(text):
        def change(document):
            document["device"].update(label=text, cpu=text)
            document["request"].update(contract=text)
            backend = document["backends"][0]
            backend["cells"][2].update(declined=text, kernels=[text])
            backend["findings"][0].update(diagnosis=[text], replay=text, detail=text)

        return edited("bad", change)

    file, plain = plant(text), plant("plain")
    page = report(ew, "r.html", file)
    assert Elements(page).tags() == Elements(report(ew, "plain.html", plain)).tags()
    assert "<!--" not in page
    assert index_of(ew, file)[0]["name"] == text

    guarded = "'" + text if re.match(r"\s*[=+@-]", text) else text
    row = rows_of(ew, file)[2]
    assert [row[name] for name in ("device", "reason", "kernel")] == [guarded] * 3

    render = pytest.importorskip("cmarkgfm").github_flavored_markdown_to_html
    shown = Elements(render(report(ew, "r.md", file)))
    assert shown.tags() == Elements(render(report(ew, "plain.md", plain))).tags()
    spelled = text.replace("\t", "\\x09").replace("\r\n", "\\x0d\\x0a").strip()
    assert shown.texts("td").count(spelled) == 3


def test_the_format_follows_the_extension_or_the_option(ew, runs):
    good = runs.path("good")
    assert report(ew, "r.txt", good, "--format markdown") == report(ew, "r.md", good)
    assert "give --format" in ew.refusal("report", good, "-o r.pdf")
    assert "did you mean 'html'" in ew.refusal("report", good, "--format htm -o r.pdf")
    assert not (ew.folder / "r.pdf").exists()


def test_bad_input_is_refused_and_nothing_is_lost(ew, runs):
    whole = runs.path("good").read_text()
    (ew.folder / "old.html").write_text("old")
    causes = {whole[: len(whole) // 2]: "cut short", '{"format": "x"}': "format is 'x'", "": "cut"}
    for text, cause in causes.items():
        (ew.folder / "in.json").write_text(text)
        for output in ("new.html", "old.html"):
            message = ew.refusal("report", runs.path("good"), "in.json -o", output)
            assert "in.json" in message and cause in message
    assert "absent.json" in ew.refusal("report absent.json -o new.html")
    (ew.folder / "in.json").write_text(whole)
    assert "two purposes" in ew.refusal("report in.json --format csv -o ./in.json")
    kept = {path.name: path.read_text() for path in ew.folder.iterdir()}
    assert kept == {"old.html": "old", "in.json": whole}
