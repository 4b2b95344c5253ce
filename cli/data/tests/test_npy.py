"""Files as NumPy writes them, and files that are not."""

import io
import os
import resource
import signal

import numpy as np
import pytest
from numpy.lib import format as npy

DTYPES = ["f4", "f2", "i1", "u1", "i2", "u2", "i4", "u4"]


def file_bytes(array, version=None):
    stream = io.BytesIO()
    npy.write_array(stream, array, version)
    return stream.getvalue()


def write(ew, content):
    path = ew.folder / "in.npy"
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize("order", "CF")
def test_every_layout_reads_alike_and_is_written_as_numpy_would(ew, dtype, byte_order, order):
    clean = (np.arange(24).reshape(2, 3, 4) * 5).astype(dtype)
    for version in [(1, 0), (2, 0), (3, 0)]:
        path = write(ew, file_bytes(clean.astype(byte_order + dtype, order=order), version))
        ew.eval("max -a", path, "-b", path)
        assert (ew.folder / "out.npy").read_bytes() == file_bytes(clean)


@pytest.mark.parametrize("shape", [(), (1,), (0,), (2, 0, 3), (1, 2) * 4, (300, 301)])
@pytest.mark.parametrize("order", "CF")
def test_shapes(ew, shape, order):
    a = np.array(np.random.default_rng(1).normal(size=shape), "f4", order=order)
    got = ew.eval("neg -a", a)
    assert got.shape == shape
    assert np.array_equal(got, -a)


@pytest.mark.parametrize(
    ("values", "dtype", "type_name", "stored"),
    [
        ([0.5, -0.0, np.inf, np.nan, 2.0**-149], ">f8", "f32", "f4"),
        ([65504, 2.0**-24], "f8", "f16", "f2"),
        ([-(2**31), 2**31 - 1], "i8", "s32", "i4"),
        ([2**63], "u8", "f32", "f4"),
        ([0, 255], "f8", "qasymm8", "u1"),
        ([True, False], "?", "f32", "f4"),
    ],
)
def test_values_that_fit_are_converted(ew, values, dtype, type_name, stored):
    a = np.array(values, dtype)
    got = ew.eval("max --type", type_name, "-a", a, "-b", a)
    np.testing.assert_array_equal(got, a.astype(stored), strict=True)


@pytest.mark.parametrize(
    ("array", "type_name", "message"),
    [
        (np.array([1, 0.1, 0.2]), "f32", "float64 value 0.1 at [1] does not fit f32"),
        (np.array([1e300]), "f32", "1e+300 at [0]"),
        (np.array([2**53 + 1]), "f32", "int64 value 9007199254740993 at [0]"),
        (np.array([2**64 - 1], "u8"), "f32", "18446744073709551615"),
        (np.array([127, 128], ">i8"), "s8", "128 at [1]"),
        (np.array([np.nan]), "s32", "nan at [0]"),
        (np.asfortranarray([[0, 0, 300], [400, 0, 0]]), "s8", "300 at [0,2]"),
    ],
)
def test_the_first_value_that_does_not_fit_is_named(ew, array, type_name, message):
    assert message in ew.refusal("eval", "abs --type", type_name, "-a", array)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"1,2,3\n", "not a .npy file"),
        (b"PK\x03\x04" + bytes(40), ".npz"),
        (file_bytes(np.zeros(9, "f4"))[:60], "truncated within its header"),
        (file_bytes(np.zeros(9, "f4"))[:-1], "takes 36 bytes, but it holds 35"),
        (b"\x93NUMPY\x02\x00\x01\x00\x01\x00{", "limit of 64 KiB"),
        (b"\x93NUMPY\x04\x00" + bytes(40), "format 4.0"),
        (file_bytes(np.zeros(2, "c8")), '"<c8" is not supported'),
        (file_bytes(np.array([None])), '"|O" is not supported'),
        (file_bytes(np.zeros(2, "f4,f4")), "structured"),
        (file_bytes(np.zeros((1,) * 9, "f4")), "rank 9 is over the limit of 8"),
        (file_bytes(np.zeros(2)), "float64; give --type"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files(ew, content, message):
    refusal = ew.refusal("eval", "neg -a", write(ew, content))
    assert "in.npy" in refusal
    assert message in refusal


def test_missing_files_and_folders(ew):
    assert "gone.npy: No such file" in ew.refusal("eval", "neg -a gone.npy")
    assert "Is a directory" in ew.refusal("eval", "neg -a", ew.folder)


@pytest.mark.parametrize(("cut", "status", "text"), [(0, 0, "[-1, -2]"), (1, 2, "truncated")])
def test_a_pipe(ew, cut, status, text):
    content = file_bytes(np.array([1, 2], "f4"))
    reader, writer = os.pipe()
    os.write(writer, content[: len(content) - cut])
    os.close(writer)
    done = ew.run("eval neg -a /dev/stdin", stdin=reader)
    os.close(reader)
    assert done.returncode == status
    assert text in done.stdout + done.stderr


def test_a_failed_write_keeps_the_old_file(ew):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    path = ew.save(np.ones(1000, "f4"))
    done = ew.run("eval neg -a", ",".join("1" * 1000), "-o", path, preexec_fn=limit_file_size)
    assert done.returncode == 2
    assert "File too large" in done.stderr
    assert list(ew.folder.iterdir()) == [path]
    assert np.array_equal(np.load(path), np.ones(1000))
