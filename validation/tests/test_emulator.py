"""A fault of the emulator is not blamed on the kernels."""

import pytest

SELECTION = "--op greater,cast --type f32 --skip-large"


def set_vector_bytes(ew, size):
    ew.program[ew.program.index("-cpu") + 1] = f"max,sve-default-vector-length={size}"


@pytest.mark.parametrize("size", [16, 48, 64, 128, 144, 256])
def test_sve_runs_where_qemu_is_right(ew, size):
    set_vector_bytes(ew, size)
    assert ew.printed("less -a 1,3 -b 2 --backend sve") == "[255, 0]"


@pytest.mark.parametrize("size", [80, 96, 112, 240])
def test_sve_passes_or_the_emulator_is_named(ew, size):
    set_vector_bytes(ew, size)
    done = ew.run("run --backend sve", SELECTION)
    if done.returncode == 0:  # A later QEMU may be mended.
        return
    complaint = f"the emulator computes SVE's UZP1 wrongly with {8 * size}-bit vectors"
    assert done.returncode == 2 and complaint in done.stderr
    other = ew.run("run --backend neon --op neg --type s8 --skip-large")
    assert other.returncode == 0 and complaint in " ".join(other.stderr.split())
