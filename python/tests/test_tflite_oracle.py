"""The oracle `tflite` gives the same codes as LiteRT's reference kernels."""

import itertools
import os

import numpy as np
import pytest
from ai_edge_litert.schema_py_generated import ActivationFunctionType
from direct_calls import call_litert

DTYPES = {"qasymm8": np.uint8, "qasymm8_signed": np.int8, "qsymm16": np.int16}
EIGHT_BITS = ("qasymm8", "qasymm8_signed")
ARITHMETIC = ("add", "sub", "mul")
COMPARISONS = ("equal", "not_equal", "greater", "greater_equal", "less", "less_equal")
BINARY_CELLS = [
    *itertools.product((*ARITHMETIC, "prelu", *COMPARISONS), EIGHT_BITS),
    ("squared_diff", "qasymm8_signed"),
]
ACTIVATIONS = {"NONE": "", "RELU": "0,inf", "RELU6": "0,6", "RELU_N1_TO_1": "-1,1"}
SEEDED_SETS = 20

# These make ties common, in the results and in the fused bounds.
CHOSEN_SCALES = [(0.5, 0.5, 2), (0.1, 0.3, 0.4), (0.25, 0.125, 4)]
ABOVE_1 = (3, 1.5, 12)  # Comparisons have a test of their own for such scales.


@pytest.fixture
def native(ew):
    """The command without Python, which starts in milliseconds."""
    ew.program = os.environ["EWCHECK_NATIVE"].split(";")
    return ew


def codes(type):
    limits = np.iinfo(DTYPES[type])
    return np.arange(limits.min, limits.max + 1).astype(DTYPES[type])


def quantization_sets(op, *types):
    """Scales and zero points of the inputs and the output, at which not all results saturate."""
    random = np.random.default_rng(list(" ".join((op, *types)).encode()))
    counts = np.array([256 if type == "f32" else codes(type).size for type in types])

    def seeded():
        spans = 2 ** random.uniform(-1, 5, len(types))
        reach = {"mul": spans[0] * spans[1] / 2, "squared_diff": spans[:2].sum() ** 2 / 4}
        spans[-1] = reach.get(op, spans[:-1].max()) * 2 ** random.uniform(-2, 1)
        return spans / counts

    def zero_point(type):
        return int(random.choice(codes(type))) if type in EIGHT_BITS else 0

    chosen = CHOSEN_SCALES if op in COMPARISONS else [*CHOSEN_SCALES, ABOVE_1]
    chosen = [(*scales[: len(types) - 1], scales[-1]) for scales in chosen]
    for scales in [*(seeded() for _ in range(SEEDED_SETS)), *chosen]:
        yield tuple(
            None if type == "f32" else (float(np.float32(scale)), zero_point(type))
            for scale, type in zip(scales, types, strict=True)
        )


def scale_options(**quantizations):
    return " ".join(f"--{key} {q[0]!r},{q[1]}" for key, q in quantizations.items() if q)


def assert_same(oracle, litert, inputs, command):
    assert (oracle.shape, oracle.dtype) == (litert.shape, litert.dtype), command
    different = oracle != litert
    operands = [np.broadcast_to(x, oracle.shape)[different][:3] for x in inputs]
    assert not different.any(), (
        f"{command}: {different.sum()} results differ. For {operands}, the oracle gives "
        f"{oracle[different][:3]} and LiteRT {litert[different][:3]}."
    )


def check_binary(native, op, type, a, b, activations=("NONE",), most=None):
    """The sets of scales take the activations in turn."""
    files = ["-a", native.save(a), "-b", native.save(b)]
    sets = itertools.islice(quantization_sets(op, type, type, type), most)
    for q, activation in zip(sets, itertools.cycle(activations)):
        name, more = "SQUARED_DIFFERENCE" if op == "squared_diff" else op.upper(), {}
        if op in ARITHMETIC:
            fused = getattr(ActivationFunctionType, activation)
            more = {"options": op.title(), "fusedActivationFunction": fused, "potScaleInt16": False}
        if op in COMPARISONS:
            q, more = (*q[:2], None), {"out": np.bool_}
        litert = call_litert("reference", name, a, b, q=q, **more)
        if op in COMPARISONS:
            litert = litert * np.uint8(255)
        command = f"{op} --backend tflite --type {type} {scale_options(qa=q[0], qb=q[1], qo=q[2])}"
        if bounds := ACTIVATIONS[activation]:
            command += f" --clamp={bounds}"
        assert_same(native.eval(command, *files), litert, (a, b), command)


def all_pairs(type):
    return np.repeat(codes(type), 256), np.tile(codes(type), 256)


@pytest.mark.parametrize(("op", "type"), BINARY_CELLS)
def test_all_pairs(native, op, type):
    check_binary(native, op, type, *all_pairs(type))


@pytest.mark.parametrize("type", EIGHT_BITS)
@pytest.mark.parametrize("op", ARITHMETIC)
def test_all_pairs_with_fused_activations(native, op, type):
    check_binary(native, op, type, *all_pairs(type), ["RELU", "RELU6", "RELU_N1_TO_1"])


@pytest.mark.parametrize("op", ARITHMETIC)
def test_samples_of_16_bits(native, op):
    ends = np.array([-32768, -32767, -1, 0, 1, 32767], np.int16)
    a, b = np.random.default_rng(1).choice(codes("qsymm16"), (2, 65536))
    a[:36], b[:36] = np.repeat(ends, 6), np.tile(ends, 6)
    check_binary(native, op, "qsymm16", a, b, ["NONE", *ACTIVATIONS])


@pytest.mark.parametrize("op", [*ARITHMETIC, "squared_diff", "less", "prelu"])
def test_broadcast(native, op):
    row = codes("qasymm8_signed")
    # LiteRT's PRELU stretches only its second input.
    a = np.repeat(row, 256).reshape(256, 256) if op == "prelu" else row.reshape(256, 1)
    activations = ACTIVATIONS if op in ARITHMETIC else ["NONE"]
    check_binary(native, op, "qasymm8_signed", a, row, activations, most=4)


@pytest.mark.parametrize(
    "case",
    [
        "greater --qa 1,0 --qb 0.5,0",
        "greater --qa 0.5,0 --qb 3,0",
        f"sub --qa 0.5,0 --qb 0.5,0 --qo {2**-20},0",
        f"sub --qa 0.5,0 --qb 0.5,0 --qo {2**-22},0",
        f"add --qa 0.5,0 --qb 0.5,0 --qo {2**-22},0",
    ],
)
def test_declines_where_litert_has_no_result(native, case):
    """Where one of these multipliers reaches 1, LiteRT aborts or shifts by a negative count."""
    refusal = native.refusal("eval", case, "--backend tflite --type qasymm8 -a 2 -b 1")
    assert "TFLite" in refusal


@pytest.mark.parametrize("alphas", [(0.01, 0.2, 0.5, 0, 1.7), (-0.01, -0.3, -0.5, -2)])
@pytest.mark.parametrize("type", EIGHT_BITS)
def test_leaky_relu(native, type, alphas):
    a = codes(type)
    for q, alpha in zip(quantization_sets("leaky_relu", type, type), itertools.cycle(alphas)):
        litert = call_litert("reference", "LEAKY_RELU", a, q=q, options="LeakyRelu", alpha=alpha)
        command = f"leaky_relu --backend tflite --type {type} --alpha={alpha} "
        command += scale_options(qa=q[0], qo=q[1])
        assert_same(native.eval(command, "-a", a), litert, (a,), command)


def floats_at_ties(type, scale, zero_point):
    """Each code's value and each tie, with their neighbours, to some way beyond the codes."""
    steps = np.arange(int(codes(type)[0]) - 20, int(codes(type)[-1]) + 20, 0.5) - zero_point
    values = (steps[:: 1 if type in EIGHT_BITS else 15] * scale).astype(np.float32)
    return np.concatenate([values, np.nextafter(values, -np.inf), np.nextafter(values, np.inf)])


# LiteRT has no kernel from 16 bits to qasymm8.
CASTS = [
    pair for pair in itertools.product(("f32", *DTYPES), DTYPES) if pair != ("qsymm16", "qasymm8")
]


@pytest.mark.parametrize(("type", "out"), CASTS)
def test_cast(native, type, out):
    for q in quantization_sets("cast", type, out):
        a = floats_at_ties(out, *q[1]) if type == "f32" else codes(type)
        litert = call_litert("reference", "QUANTIZE", a, out=DTYPES[out], q=q)
        command = f"cast --backend tflite --type {type} --out-type {out} "
        command += scale_options(qa=q[0], qo=q[1])
        assert_same(native.eval(command, "-a", a), litert, (a,), command)
