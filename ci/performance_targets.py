"""The speed targets, judged on benchmark files."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

COST = {"timed": "real_time", "counted": "instructions", "modelled": "cycles"}
COMPARISONS = ("equal", "not_equal", "greater", "greater_equal", "less", "less_equal")
BROADCASTS = ("scalar", "row", "column", "rgb")


@dataclass(frozen=True)
class Entry:
    """One benchmark, at its cheapest repetition."""

    cell: str
    workload: str
    cost: float
    kernel: str
    accuracy: str  # "", "inexact" or "coarse"
    configure_ns: float
    elements: int

    def among(self, ops: Iterable[str], types: Iterable[str] | None = None) -> bool:
        op, type_ = self.cell.split("/")
        return op.split(".")[0] in ops and (types is None or type_ in types)


class Run:
    """One file."""

    def __init__(self, path: Path) -> None:
        try:
            file = json.loads(path.read_text())
            context = file["context"]
            self.measure: str = context["measure"]
            self.model: str = context.get("model", "")
            self.threads: int = context["request"]["threads"]
            self.cpu: str = context["device"]["cpu"]
            self.architecture: str = context["device"]["architecture"]
            self.bits: int = context["device"]["vector_bytes"] * 8
            self.compiler: str = context["compiler"]
            self.warnings: list[str] = context.get("warnings", [])
            self.peers = [row["name"] for row in context["backends"] if row["peer"]]
            self.failed: list[str] = []
            self.entries: dict[str, dict[tuple[str, str], Entry]] = {}
            first: dict[str, Any] = {}
            for record in file["benchmarks"]:
                row = first.setdefault(record["name"], record) | record
                if row.get("error_occurred"):
                    self.failed += [] if row["unsupported"] else [row["name"]]
                elif row["run_type"] == "iteration":
                    entry = Entry(
                        row["cell"],
                        row["workload"],
                        row[COST[self.measure]],
                        row["label"],
                        "coarse" if row.get("coarse") else "inexact" * ("inexact" in row),
                        row.get("configure_ns", 0),
                        row["elements"],
                    )
                    self.add(row["backend"], entry)
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is not a whole benchmark file: {error!r}") from error

    def add(self, backend: str, entry: Entry) -> None:
        known = self.entries.setdefault(backend, {})
        key = (entry.cell, entry.workload)
        if key not in known or entry.cost < known[key].cost:
            known[key] = entry

    def find(self, backend: str, cell: str, workload: str) -> Entry | None:
        return self.entries.get(backend, {}).get((cell, workload))


@dataclass(frozen=True)
class Figure:
    value: float
    entry: Entry
    peer: str = ""
    peer_accuracy: str = ""

    def __str__(self) -> str:
        return f"{self.value:.2f} (`{self.entry.cell}/{self.entry.workload}`)"


def figures(
    runs: list[Run],
    backend: str,
    workloads: Iterable[str],
    figure_of: Callable[[Run, Entry], Figure | None],
) -> list[Figure]:
    """One for each benchmark, from the first file that gives it."""
    found: dict[tuple[str, str], Figure] = {}
    for run in runs:
        for key, entry in run.entries.get(backend, {}).items():
            if entry.workload in workloads and (figure := figure_of(run, entry)):
                found.setdefault(key, figure)
    return list(found.values())


def speedups(runs: list[Run], backend: str, workloads: Iterable[str], *rivals: str) -> list[Figure]:
    """Speed over the best of the rivals in the same file: by default, of its peers."""

    def speedup(run: Run, entry: Entry) -> Figure | None:
        candidates = [
            Figure(other.cost / entry.cost, entry, name, other.accuracy)
            for name in rivals or run.peers
            if (other := run.find(name, entry.cell, entry.workload))
        ]
        return min(candidates, key=lambda figure: figure.value) if candidates else None

    return figures(runs, backend, workloads, speedup)


def costs(runs: list[Run], backend: str, workloads: Iterable[str]) -> list[Figure]:
    """Each cost as a multiple of the same cell's on `l2`."""

    def cost(run: Run, entry: Entry) -> Figure | None:
        same = run.find(backend, entry.cell, "l2")
        return Figure(entry.cost / same.cost, entry) if same else None

    return figures(runs, backend, workloads, cost)


def broadcast_costs(runs: list[Run], backend: str) -> list[Figure]:
    return only(costs(runs, backend, BROADCASTS), ["add"], None)


def gain_over_f32(run: Run, entry: Entry) -> Figure | None:
    wide = run.find("avx512", entry.cell.replace("f16", "f32"), entry.workload)
    if wide is None or entry.kernel != "avx512.fp16":
        return None
    return Figure(entry.elements / entry.cost / (wide.elements / wide.cost), entry)


def only(found: list[Figure], ops: Iterable[str], types: Iterable[str] | None) -> list[Figure]:
    return [figure for figure in found if figure.entry.among(ops, types)]


class Table:
    def __init__(self) -> None:
        self.rows: list[str] = []
        self.losses: list[str] = []

    def row(self, where: str, target: str, measured: str, met: bool | None) -> None:
        verdict = {True: "met", False: "**missed**", None: "not measured"}[met]
        self.rows.append(f"| {where} | {target} | {measured} | {verdict} |")

    def mean(self, where: str, found: list[Figure], word: str, bound: float) -> None:
        target = f"geometric mean at {word} {bound}"
        if not found:
            return self.row(where, target, "", None)
        mean = geometric_mean(figure.value for figure in found)
        met = mean >= bound if word == "least" else mean <= bound
        return self.row(where, target, f"{mean:.2f} over {len(found)}", met)

    def each(self, where: str, held: list[Figure], word: str, bound: float) -> None:
        target = f"each at {word} {bound}"
        sign = 1 if word == "least" else -1
        if not held:
            return self.row(where, target, "", None)
        worst = min(held, key=lambda figure: sign * figure.value)
        misses = sum(sign * figure.value < sign * bound for figure in held)
        measured = f"worst {worst}; {misses} of {len(held)} miss"
        return self.row(where, target, measured, misses == 0)

    def lead(self, where: str, found: list[Figure], mean: float) -> None:
        self.mean(where, found, "least", mean)
        self.each(where, found, "least", 0.9)
        self.note_losses(where, found)

    def note_losses(self, where: str, found: list[Figure]) -> None:
        for figure in sorted(found, key=lambda figure: figure.value):
            if figure.value < 1:
                note = f", {figure.peer_accuracy}" if figure.peer_accuracy else ""
                name = f"`{figure.entry.cell}/{figure.entry.workload}`"
                self.losses.append(
                    f"| {where} | {name} | {figure.value:.2f} | {figure.peer}{note} |"
                )


def judge_x86(table: Table, timed: list[Run]) -> None:
    runs = [run for run in timed if run.threads == 1]
    best = "avx512" if any("avx512" in run.entries for run in timed) else "avx2"
    x86 = f"timed, `{best}`"
    # XNNPACK chooses its own instruction set, so only our best is compared with it.
    for workload, mean in (("l1", 1.5), ("l2", 1.3)):
        table.lead(f"{x86}, `{workload}`, over the peer", speedups(runs, best, [workload]), mean)
    found = only(speedups(runs, best, ["l1"], "sleef"), ["cos", "tanh", "erf"], ["f32"])
    table.each(f"{x86}, f32 cos, tanh and erf, over SLEEF", found, "least", 1.3)
    found = only(figures(runs, best, ["l1"], gain_over_f32), ["add", "mul"], ["f16"])
    table.each(f"{x86}, f16 add and mul with AVX512-FP16, over f32", found, "least", 1.8)

    for workloads, bound in (
        (["fortran"], 1.1),
        (["transposed"], 4),
        (["ties", "ties.decimal"], 2),
    ):
        table.each(f"{x86}, cost of `{workloads[0]}`", costs(runs, best, workloads), "most", bound)
    found = only(speedups(runs, best, ["dram"], "copy"), ["add", "max", *COMPARISONS], None)
    table.each(f"{x86}, `dram` add, max and comparisons, over the copy", found, "least", 0.8)
    table.each(f"{x86}, cost of add's broadcasts", broadcast_costs(runs, best), "most", 1.25)

    found = figures(runs, best, ["tiny"], lambda _, entry: Figure(entry.cost, entry))
    table.each(f"{x86}, ns for a `run` of 16 elements", found, "most", 25)
    found = figures(runs, best, ["tiny"], lambda _, entry: Figure(entry.configure_ns / 1e3, entry))
    for word, bound in (("without", 5), ("with", 20)):
        chosen = [each for each in found if ("table" in each.entry.kernel) == (word == "with")]
        table.each(f"{x86}, µs for `configure` {word} a table", chosen, "most", bound)


def judge_arm(table: Table, runs: list[Run]) -> None:
    narrow = [run for run in runs if run.measure == "counted" and run.bits == 128]
    wide = [run for run in runs if run.measure == "counted" and run.bits == 256]
    modelled = [run for run in runs if run.model == "neoverse-v2"]
    same_shape = ("l1", "l2")
    for backend in ("neon", "sve2"):
        found = speedups(narrow, backend, same_shape, "acl")
        shares = [Figure(1 / figure.value, figure.entry) for figure in found]
        table.mean(f"counted, `{backend}`, share of ACL's instructions", shares, "most", 0.6)
        table.note_losses(f"counted, `{backend}`", found)
        where = f"counted, `{backend}`, cost of add's broadcasts"
        table.each(where, broadcast_costs(narrow, backend), "most", 1.25)
    where = "modelled on neoverse-v2, `auto`, over the peer"
    table.lead(where, speedups(modelled, "auto", same_shape), 1.4)

    def share(_: Run, entry: Entry) -> Figure | None:
        others = (run.find("sve", entry.cell, entry.workload) for run in narrow)
        return next((Figure(entry.cost / other.cost, entry) for other in others if other), None)

    where = "counted, `sve` at 256 bits, share of its instructions at 128"
    table.each(where, figures(wide, "sve", same_shape, share), "most", 0.6)


def notes(runs: list[Run]) -> Iterator[str]:
    for run in runs:
        yield f"- {run.measure.capitalize()} on {run.model or run.cpu}, built by {run.compiler}."
        yield from (f"- Warning: {warning}." for warning in run.warnings)
    if failed := sorted({name for run in runs for name in run.failed}):
        yield "- Wrong, and so not measured: " + ", ".join(f"`{name}`" for name in failed) + "."


def report(runs: list[Run]) -> str:
    table = Table()
    if timed := [run for run in runs if run.measure == "timed" and run.architecture == "x86_64"]:
        judge_x86(table, timed)
    if emulated := [run for run in runs if run.measure != "timed"]:
        judge_arm(table, emulated)
    table.row(
        "any", "no allocation in `run`", "tested by `kernels/tests/allocation_test.cpp`", None
    )
    lines = ["## Targets", "", "| Where | Target | Measured | |", "|---|---|---|---|", *table.rows]
    lines += ["", *dict.fromkeys(notes(runs)), "", "## Where a peer is faster", ""]
    heading = ["| Where | Benchmark | Our speed over the peer's | Peer |", "|---|---|---|---|"]
    return "\n".join(lines + (heading + table.losses if table.losses else ["Nowhere."]))
