"""`ewcheck bench --measure counted` and `modelled`, on a kernel whose instructions are known."""

import json
import os
import shutil
from pathlib import Path

import pytest
from ew_fixture import compile_plugin

HERE = Path(__file__).parent
ADD = "--op add --type f32 --plugin known.so --json b.json"

pytestmark = pytest.mark.usefixtures("can_count")


def build(ew, operation="fadd"):
    compile_plugin(HERE / "known.c", ew.folder / "known.so", "-O2", f'-DOPERATION="{operation}"')


def measure(ew, *arguments, status=0):
    done = ew.run("bench", ADD, *arguments)
    assert done.returncode == status, done.stderr
    file = json.loads((ew.folder / "b.json").read_text())
    return file["context"], {row["name"]: row for row in file["benchmarks"]}


def test_counts_are_exact_and_the_file_never_changes(ew):
    build(ew)
    arguments = "--measure counted --workload tiny,l1 --backend known,sve --sve-bits 256"
    context, rows = measure(ew, arguments)
    first = (ew.folder / "b.json").read_bytes()
    assert (context["measure"], context["device"]["vector_bytes"]) == ("counted", 32)
    tiny, l1 = rows["known/add/f32/tiny"], rows["known/add/f32/l1"]
    assert l1["instructions"] - tiny["instructions"] == 8 * (1344 - 16)
    assert 0 < tiny["instructions"] - 8 * 16 < 100
    assert "real_time" not in l1
    assert rows["sve/add/f32/l1"]["instructions"] < 1344

    measure(ew, arguments)
    assert (ew.folder / "b.json").read_bytes() == first

    alone = measure(ew, "--measure counted --backend sve --sve-bits 256")[1]["sve/add/f32/l1"]
    assert alone["instructions"] == rows["sve/add/f32/l1"]["instructions"]


@pytest.mark.parametrize(("model", "width"), [("cortex-a55", 2), ("neoverse-v2", 8)])
def test_a_model_takes_the_whole_stream_and_a_call_as_a_branch(ew, model, width):
    build(ew)
    context, rows = measure(ew, "--measure modelled --backend known --model", model)
    row = rows["known/add/f32/l1"]
    assert (context["model"], row["unmodelled"]) == (model, 0)
    assert ("sve" in context["device"]["features"]) == (model == "neoverse-v2")
    assert 8 / width <= row["cycles"] / 1344 < 20


def test_a_wrong_kernel_is_not_counted(ew):
    build(ew, "fsub")
    row = measure(ew, "--measure counted --backend known", status=1)[1]["known/add/f32/l1"]
    assert row["error_message"].startswith("wrong at [0]")
    assert "instructions" not in row


def test_a_cpu_that_qemu_lacks_is_bad_usage(ew):
    assert "z80" in ew.refusal("bench", "--measure counted --qemu-cpu z80")


def test_a_qemu_without_plug_ins_is_named(ew):
    qemu = ew.folder / "qemu-aarch64"
    qemu.write_text("#!/bin/sh\necho usage\n")
    qemu.chmod(0o755)
    ew.program[0] = shutil.which(ew.program[0])
    done = ew.run("bench --measure counted", env={**os.environ, "PATH": str(ew.folder)})
    assert done.returncode == 2 and "built without plug-ins" in done.stderr
