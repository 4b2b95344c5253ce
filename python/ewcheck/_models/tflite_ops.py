"""TFLite's element-wise ops, and the layers that each one equals."""

import math
from collections.abc import Callable
from dataclasses import replace

from ai_edge_litert import schema_py_generated as schema

from ewcheck._models.layers import (
    NO_SUCH_OP,
    Bounds,
    Form,
    Layer,
    Tensor,
    Uncovered,
    aligned_at,
    cast,
    chain,
    compare,
    result_of,
)
from ewcheck._models.tflite_file import Node, Value, names_of

Rule = Callable[[Node], list[Layer]]

_ACTIVATIONS = names_of(schema.ActivationFunctionType)
_BOUNDS: dict[str, Bounds] = {
    "RELU": (0, math.inf),
    "RELU6": (0, 6),
    "RELU_N1_TO_1": (-1, 1),
    "RELU_0_TO_1": (0, 1),
}

# In the order of StableHLO's comparison directions.
_COMPARISONS = ("equal", "not_equal", "greater_equal", "greater", "less_equal", "less")


def _inputs(node: Node, count: int, codes: bool = False) -> list[Tensor]:
    """With `codes`, quantized tensors are taken as the integers that they store."""
    if len(node.inputs) != count or len(node.outputs) != 1:
        raise Uncovered("it has the wrong number of inputs or outputs")

    def tensor(value: Value) -> Tensor:
        form = Form(value.type) if codes else value.form()
        return Tensor(value, form, value.shape, value.constant, value.values)

    return [tensor(value) for value in node.inputs]


def _layer(op: str, count: int, node: Node) -> Layer:
    return Layer(op, _inputs(node, count), node.outputs[0].form())


def _unary(op: str) -> Rule:
    return lambda node: [_layer(op, 1, node)]


def _binary(op: str) -> Rule:
    def rule(node: Node) -> list[Layer]:
        fused = _ACTIVATIONS.get(node.option("fusedActivationFunction", 0), "unknown")
        if fused != "NONE" and fused not in _BOUNDS:
            raise Uncovered(f"its fused activation {fused} is not a clamp")
        return [replace(_layer(op, 2, node), clamp=_BOUNDS.get(fused))]

    return rule


def _comparison(op: str) -> Rule:
    return lambda node: [compare(op, *_inputs(node, 2))]


def _clamp(node: Node) -> list[Layer]:
    return [replace(_layer("clamp", 1, node), clamp=_BOUNDS[node.op])]


def _gelu(node: Node) -> list[Layer]:
    return [_layer("gelu_tanh" if node.option("approximate", False) else "gelu", 1, node)]


def _cast(node: Node) -> list[Layer]:
    """CAST converts the stored numbers, and ignores any scale."""
    [a] = _inputs(node, 1, codes=True)
    return [cast(a, Form(node.outputs[0].type))]


def _convert(node: Node) -> list[Layer]:
    [a] = _inputs(node, 1)
    return [cast(a, node.outputs[0].form())]


def _select(node: Node) -> list[Layer]:
    c, a, b = _inputs(node, 3, codes=True)
    if len({value.form() for value in (*node.inputs[1:], *node.outputs)}) > 1:
        raise Uncovered("its types or scales differ, and ewcheck's select does not convert")
    if node.op == "SELECT" and len(c.shape) == 1:
        c = aligned_at(0, c, len(a.shape))  # The first version chooses whole rows.
    return [Layer("select", [a, b, c], a.form)]


def _stablehlo_compare(node: Node) -> list[Layer]:
    total = schema.StablehloComparisonType.STABLEHLO_COMPARISON_TYPE_FLOAT_TOTAL_ORDER
    if node.option("compareType", 0) == total:
        raise Uncovered("it compares in the total order of floats")
    return _comparison(_COMPARISONS[node.option("comparisonDirection", 0)])(node)


def _stablehlo_clamp(node: Node) -> list[Layer]:
    low, a, high = _inputs(node, 3)
    [raised] = chain("max", [a, low])
    return [raised, *chain("min", [result_of(raised), high])]


_UNARY = {
    "ABS": "abs",
    "CEIL": "ceil",
    "COS": "cos",
    "EXP": "exp",
    "FLOOR": "floor",
    "HARD_SWISH": "hard_swish",
    "LOG": "log",
    "LOGICAL_NOT": "not",
    "LOGISTIC": "sigmoid",
    "NEG": "neg",
    "RELU": "relu",
    "ROUND": "round",
    "RSQRT": "rsqrt",
    "SIN": "sin",
    "SQRT": "sqrt",
    "SQUARE": "square",
    "TANH": "tanh",
    "STABLEHLO_ABS": "abs",
    "STABLEHLO_COSINE": "cos",
    "STABLEHLO_EXPONENTIAL": "exp",
    "STABLEHLO_FLOOR": "floor",
    "STABLEHLO_LOG": "log",
    "STABLEHLO_LOGISTIC": "sigmoid",
    "STABLEHLO_NEGATE": "neg",
    "STABLEHLO_RSQRT": "rsqrt",
    "STABLEHLO_TANH": "tanh",
    "FlexAtan": "atan",
    "FlexErf": "erf",
    "FlexInvert": "not",
    "FlexReciprocal": "reciprocal",
    "FlexRint": "round",
    "FlexSoftplus": "softplus",
}

_BINARY = {
    "ADD": "add",
    "SUB": "sub",
    "MUL": "mul",
    "DIV": "div",
    "MINIMUM": "min",
    "MAXIMUM": "max",
    "SQUARED_DIFFERENCE": "squared_diff",
    "PRELU": "prelu",
    "POW": "pow",
    "LOGICAL_AND": "and",
    "LOGICAL_OR": "or",
    "BITWISE_XOR": "xor",
    "STABLEHLO_ADD": "add",
    "STABLEHLO_SUBTRACT": "sub",
    "STABLEHLO_MULTIPLY": "mul",
    "STABLEHLO_DIVIDE": "div",
    "STABLEHLO_MINIMUM": "min",
    "STABLEHLO_MAXIMUM": "max",
    "STABLEHLO_POWER": "pow",
    "STABLEHLO_AND": "and",
    "STABLEHLO_OR": "or",
    "FlexAddV2": "add",
    "FlexSub": "sub",
    "FlexMul": "mul",
    "FlexRealDiv": "div",
    "FlexBitwiseAnd": "and",
    "FlexBitwiseOr": "or",
    "FlexBitwiseXor": "xor",
}

RULES: dict[str, Rule] = {
    **{name: _unary(op) for name, op in _UNARY.items()},
    **{name: _binary(op) for name, op in _BINARY.items()},
    **{op.upper(): _comparison(op) for op in _COMPARISONS},
    **dict.fromkeys(("RELU6", "RELU_N1_TO_1", "RELU_0_TO_1"), _clamp),
    **dict.fromkeys(("QUANTIZE", "DEQUANTIZE", "STABLEHLO_CONVERT"), _convert),
    **dict.fromkeys(("SELECT", "SELECT_V2", "STABLEHLO_SELECT"), _select),
    "ADD_N": lambda node: chain("add", _inputs(node, max(len(node.inputs), 1))),
    "CAST": _cast,
    "ELU": lambda node: [replace(_layer("elu", 1, node), alpha=1.0)],
    "GELU": _gelu,
    "LEAKY_RELU": lambda node: [
        replace(_layer("leaky_relu", 1, node), alpha=node.option("alpha", 0.0))
    ],
    "STABLEHLO_CLAMP": _stablehlo_clamp,
    "STABLEHLO_COMPARE": _stablehlo_compare,
}

_OTHERS = """
    ATAN2 BITCAST BUCKETIZE COMPLEX_ABS FAKE_QUANT FLOOR_DIV FLOOR_MOD IMAG REAL RIGHT_SHIFT SIGN
    STABLEHLO_CBRT STABLEHLO_REMAINDER STABLEHLO_SHIFT_LEFT
    FlexAcos FlexAcosh FlexAngle FlexAsin FlexAsinh FlexAtan2 FlexAtanh FlexComplex FlexConj
    FlexCosh FlexDigamma FlexDivNoNan FlexErfc FlexExpm1 FlexIsFinite FlexIsInf FlexIsNan
    FlexLeftShift FlexLgamma FlexLog1p FlexMod FlexMulNoNan FlexRightShift FlexSelu FlexSign
    FlexSinh FlexSoftsign FlexTan FlexTruncateDiv FlexTruncateMod FlexXdivy FlexXlogy""".split()


def is_elementwise(node: Node) -> bool:
    if node.op == "BITCAST":  # Between types of two sizes, it splits or joins elements.
        return len({len(value.shape) for value in (*node.inputs, *node.outputs)}) == 1
    return node.op in RULES or node.op in _OTHERS


def layers_of(node: Node, failure: str) -> list[Layer]:
    """`failure` says why a shape may be unknown."""
    if node.op not in RULES:
        raise Uncovered(NO_SUCH_OP)
    if not all(value.known for value in node.inputs):
        raise Uncovered(f"its shape is unknown, since {failure}")
    return RULES[node.op](node)
