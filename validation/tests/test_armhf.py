"""The 32-bit Arm build: what its kernels take, and that its harness agrees with the native one."""

import json
import os
import re
from pathlib import Path

from ew_fixture import Command, compile_plugin

QADD = Path(__file__).resolve().parents[2] / "examples" / "plugin" / "qadd.c"
# No other cell may be declined under any contract.
BEYOND_32_BIT_NEON = re.compile(r"(?!cast).*/(f16|bf16|s64|qsymm16)$|div(\.saturate)?/(?!f32)")
# ci/nightly compares the reference in every cell.
SAMPLE = "" if "EW_ALL_CELLS" in os.environ else "--op add,div,cast,gelu --type f32,s64,qasymm8"


def sweep(ew, options):
    """The exit status, and the results of the one back end."""
    done = ew.run("run --json out.json", options, timeout=3000)
    assert done.returncode in (0, 1), done.stderr
    return done.returncode, json.loads((ew.folder / "out.json").read_text())["backends"][0]


def declined(backend):
    return [cell["cell"] for cell in backend["cells"] if cell["counts"]["unsupported"]]


def test_neon_is_exact_in_every_integer_and_8_bit_quantized_cell(ew):
    status, neon = sweep(ew, "--backend neon --skip-large")
    assert (status, neon["findings"]) == (0, [])
    others = [cell for cell in declined(neon) if not BEYOND_32_BIT_NEON.match(cell)]
    assert "add/f32" in others
    assert [cell for cell in others if not cell.endswith("/f32") or "cast" in cell] == []


def test_neon_takes_every_f32_cell_under_inference(ew):
    status, neon = sweep(ew, "--backend neon --skip-large --type f32 --contract inference")
    assert (status, neon["findings"], declined(neon)) == (0, [], [])


def test_neon_walks_large_tensors(ew):
    status, neon = sweep(ew, "--backend neon --op add,greater,select --type s8,u16,qasymm8")
    assert (status, neon["findings"], declined(neon)) == (0, [], [])


def test_the_reference_has_the_cases_and_digests_of_the_native_build(ew):
    native = Command(ew.folder)
    native.program = [os.environ["EWCHECK_NATIVE"]]

    def cells(command):
        status, reference = sweep(command, f"--backend reference --skip-large {SAMPLE}")
        assert status == 0
        return {cell["cell"]: (cell["counts"], cell.get("digest")) for cell in reference["cells"]}

    expected = cells(native)
    assert expected["gelu/f32"][1]
    assert cells(ew) == expected


def test_a_plugin_that_truncates_is_caught_and_its_twin_passes(ew):
    options = "--backend qadd-f64 --op add --type qasymm8 --skip-large --plugin"
    compile_plugin(QADD, ew.folder / "rounds.so", "-O2")
    assert sweep(ew, f"{options} rounds.so")[0] == 0
    (ew.folder / "truncates.c").write_text(QADD.read_text().replace("round(steps)", "trunc(steps)"))
    compile_plugin("truncates.c", ew.folder / "truncates.so", "-O2")
    status, faulty = sweep(ew, f"{options} truncates.so")
    assert status == 1
    assert "rounding toward zero would match" in faulty["findings"][0]["diagnosis"]
