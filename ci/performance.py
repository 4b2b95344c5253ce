#!/usr/bin/python3
"""Prints the speed targets with their measured figures, and every loss to a peer, as Markdown.

It runs the benchmarks of the named parts on the existing builds (ci/build native; for Arm, ci/peers
and ci/build aarch64), or reads files of `ewcheck bench --json`. A missed target is not an error.
"""

import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
from performance_targets import Run, report  # noqa: E402

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "build/performance"

BROADCASTS = "--op add --workload l2,scalar,row,column,rgb"
DRAM = "--op add,max,greater --type f32,f16,u8,qasymm8 --workload dram --backend {best}"
# Counts are taken on l2, where a library's fixed cost for each call weighs little.
PARTS = {
    "x86": {
        "caches": "--workload l1,l2 --repetitions 16",
        "cliffs": "--workload l2,ties,transposed,fortran --backend {best} --repetitions 16",
        "broadcasts": f"{BROADCASTS} --backend {{best}}",
        "tiny": "--workload tiny --backend {best}",
        "dram": f"{DRAM} --repetitions 8",
    },
    "arm": {
        "modelled": "--measure modelled --backend auto,acl,xnnpack,sleef",
        "counted": "--measure counted --workload l2 --backend neon,sve,sve2,acl",
        "counted-256": "--measure counted --workload l2 --backend sve --sve-bits 256",
        "counted-broadcasts": f"--measure counted {BROADCASTS} --backend neon,sve2",
    },
}


def run_benchmark(name: str, options: str) -> Path:
    best = "avx512" if "avx512bw" in Path("/proc/cpuinfo").read_text() else "avx2"
    arguments = ["bench", *options.format(best=best).split()]
    print("ewcheck", *arguments, file=sys.stderr)
    path = FOLDER / f"{name}.json"
    with path.with_suffix(".log").open("w") as log:
        command = [str(ROOT / "build/native/bin/ewcheck"), *arguments, "--json", str(path)]
        # 1 is a wrong kernel, which the report lists.
        if subprocess.run(command, stdout=log, check=False).returncode not in (0, 1):
            raise ValueError(f"the benchmark '{name}' could not run")
    return path


def run_part(part: str) -> list[Path]:
    FOLDER.mkdir(parents=True, exist_ok=True)
    # Timings need the machine to themselves; counts do not.
    with ThreadPoolExecutor(1 if part == "x86" else os.cpu_count()) as pool:
        return list(pool.map(run_benchmark, PARTS[part], PARTS[part].values()))


def main() -> int:
    parser = argparse.ArgumentParser(prog="ci/performance", description=__doc__)
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="x86|arm|FILE",
        default=list(PARTS),
        help="default: both parts, whose files and tables are kept in build/performance/",
    )
    try:
        paths = [
            path
            for source in parser.parse_args().sources
            for path in (run_part(source) if source in PARTS else [Path(source)])
        ]
        print(report([Run(path) for path in paths]))
    except (OSError, ValueError) as error:
        print(f"ci/performance: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
