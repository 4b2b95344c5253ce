"""Each target's kernels are vector code of its own instruction set, and none of it leaks."""

import functools
import os
import re
import subprocess
from pathlib import Path

import pytest

OBJECTS = {
    re.search(r"ew_kernels_(\w+)\.dir", path)[1]: path
    for path in os.environ["EW_TARGET_OBJECTS"].split(":")
}
ARM = "neon" in OBJECTS
ARM32 = "gnueabihf" in os.environ["EW_OBJDUMP"]
BRANCH = re.compile(r"^(?:b|b\.\w+|cbn?z|tbn?z|j\w+)\s+(?:.*, )?([0-9a-f]+) <")

SVE = r"\b[zp]\d+[./,]|^(cnt|inc|dec)[bhwd]\s|^(addvl|addpl|rdvl)\s"
SVE2 = r"^([su]qxtu?n[bt]|[su](shll|mull|mlal)[bt]|fcvt[ln]t|whilewr|bsl|tbx)\s+[zp]\d"
NEON_FP16 = r"^f(?!cvt|mov)\w+\s+v\d+\.[48]h"
AVX = r"^v(?!err|erw)"
AVX512 = r"%zmm|%k[0-7]|%[xy]mm(1[6-9]|[23]\d)"
VBMI = r"^vperm([it]2)?b\s"
VNNI = r"^vpdp"
BF16 = r"^(bfcvt|vcvtne2?ps2bf16)"
FP16 = r"^v(add|sub|mul|div|cmp\w*)ph\s"
# Scalar float arithmetic, or a result put into one lane.
SCALAR_WORK = (
    r"^f(add|sub|mul|div|cmpe?|madd)\s+[hsd]\d|^(ins|mov)\s+v\d+\.[bhs]\["
    if ARM
    else r"^v(add|sub|mul|div|u?comi|min|max)s[sdh]\s|^vpinsr[bw]\s"
)

# What each loop must hold, what the target must use somewhere, and what it may never use.
RULES = {
    "neon": (r"\b[vq]\d+\b", r"^tbx\s", [SVE, NEON_FP16, BF16]),
    "neon_fp16": (r"\bv\d+\.", NEON_FP16, [SVE, BF16]),
    "neon_bf16": (r"\bv\d+\.", BF16, [SVE, NEON_FP16]),
    "sve": (r"\bz\d+\.", r"^whilelo\s", [SVE2, BF16]),
    "sve2": (r"\bz\d+\.", SVE2, [BF16]),
    "avx2": (r"%ymm", r"^vfmadd", [AVX512, VNNI, BF16]),
    "avx512": (r"%zmm", r"\{%k[1-7]\}", [VBMI, VNNI, BF16, FP16]),
    "avx512_vbmi": (r"%zmm", VBMI, [VNNI, BF16]),
    "avx512_vnni": (r"%zmm", VNNI, [VBMI, BF16]),
    "avx512_bf16": (r"%zmm", BF16, [VBMI, VNNI]),
    "avx512_fp16": (r"%zmm", FP16, [VBMI, VNNI, BF16]),
}
if ARM32:
    BRANCH = re.compile(r"^b(?!l\b|lx)\w*\.[nw]\s+([0-9a-f]+) <")
    SCALAR_WORK = r"^v(add|sub|mul|div|cmpe?|fma|neg|abs)\w*\.f32\s+s\d"
    RULES["neon"] = (r"\b[dq]\d+\b", r"^vtbx\.8\s", [])


def tool(name, *arguments):
    command = [os.environ[name], *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@functools.cache
def functions(path, skipped=()):
    """The instructions, as (address, text), of each function whose name has none of `skipped`."""
    # The names stay mangled, since objdump would demangle one again for every branch.
    listing = tool("EW_OBJDUMP", "-d", "--no-show-raw-insn", path)
    _, *parts = re.split(r"\n[0-9a-f]+ <(.*)>:\n", listing)
    found = {}
    for name, code in zip(parts[::2], parts[1::2], strict=True):
        if not any(part in name for part in skipped):
            lines = re.findall(r"^ *([0-9a-f]+):\t([^<\n]*<?)", code, re.MULTILINE)
            found.setdefault(name, []).extend((int(at, 16), text) for at, text in lines)
    return found


def namespace(target):
    """The target's namespace, as it appears in a mangled name."""
    return f"2ew3cpu{len(target)}{target}"


def uses(body, pattern):
    return list(filter(re.compile(pattern).search, {text.partition("<")[0] for _, text in body}))


def in_loops(body):
    spans = [(int(m[1], 16), at) for at, text in body if (m := BRANCH.match(text))]
    looped = set().union(*(range(start, end + 1) for start, end in spans))
    return [(at, text) for at, text in body if at in looped]


@pytest.mark.parametrize("target", OBJECTS)
def test_every_kernel_loops_over_the_targets_vectors(target):
    kernels = {
        name: body
        for name, body in functions(OBJECTS[target]).items()
        if "run_rowsI" in name and ".cold" not in name
    }
    assert len(kernels) >= (1 if "_" in target else 500)
    assert [name for name, b in kernels.items() if not uses(in_loops(b), RULES[target][0])] == []


@pytest.mark.parametrize("target", OBJECTS)
def test_no_kernel_computes_lane_by_lane(target):
    kernels = {n: b for n, b in functions(OBJECTS[target]).items() if "run_rowsI" in n}
    assert [name for name, body in kernels.items() if uses(body, SCALAR_WORK)] == []


@pytest.mark.parametrize("target", OBJECTS)
def test_target_uses_its_own_instructions_and_no_later_ones(target):
    code = [line for body in functions(OBJECTS[target]).values() for line in body]
    _, needed, forbidden = RULES[target]
    assert uses(code, needed)
    for pattern in forbidden:
        assert uses(code, pattern) == []


@pytest.mark.parametrize("target", OBJECTS)
def test_target_shares_no_symbol_that_the_linker_could_merge(target):
    symbols = tool("EW_NM", "--defined-only", "--extern-only", OBJECTS[target]).split()[2::3]
    own = namespace(target)
    assert f"_ZN{own}7kTargetE" in symbols
    assert [s for s in symbols if own not in s and "__gxx_personality" not in s] == []


@pytest.mark.parametrize("target", OBJECTS)
def test_target_runs_nothing_at_start_up(target):
    assert ".init_array" not in tool("EW_OBJDUMP", "-h", OBJECTS[target])


def test_the_rest_of_the_command_is_baseline_code():
    program = Path(os.environ["EWCHECK"].split(";")[-1])
    targets = tuple(namespace(target) for target in OBJECTS)
    # The emulator's test runs SVE instructions, once it has seen that the CPU has them.
    baseline = functions(program, (*targets, "unzips_rightly", "check_sve_emulation"))
    assert any("8Operator3run" in name for name in baseline)
    later = r"^v\S+\s+q\d" if ARM32 else f"{SVE}|{NEON_FP16}" if ARM else AVX
    assert [name for name, body in baseline.items() if uses(body, later)] == []
