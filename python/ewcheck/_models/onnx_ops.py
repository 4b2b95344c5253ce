"""ONNX's element-wise ops, and the layers that each one equals."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto

from ewcheck._models.layers import (
    NO_SUCH_OP,
    Array,
    Form,
    Layer,
    Tensor,
    Uncovered,
    aligned_at,
    cast,
    chain,
    compare,
    copy,
    power,
    quantized,
    result_of,
)
from ewcheck._models.onnx_file import attribute, full_op
from ewcheck._models.onnx_graph import Scope, type_name


@dataclass
class Node:
    proto: NodeProto
    scope: Scope
    opset: int

    def attribute(self, name: str, default: Any = None) -> Any:
        return attribute(self.proto, name, default)

    def has(self, index: int) -> bool:
        return index < len(self.proto.input) and bool(self.proto.input[index])

    def input(self, index: int) -> Tensor:
        if not self.has(index):
            raise Uncovered("it lacks an input")
        return self.scope.tensor(self.proto.input[index])

    def inputs(self) -> list[Tensor]:
        return [self.input(index) for index in range(max(len(self.proto.input), 1))]

    def constant(self, index: int, role: str) -> Array:
        tensor = self.input(index)
        values = tensor.values() if tensor.constant else None
        if values is None:
            raise Uncovered(f"its {role} is not a constant")
        return values

    def quantized(self, storage: str, scale: int) -> Form:
        """The form whose scale is the input of that index, and whose zero point is the next."""
        zero = self.constant(scale + 1, "zero point") if self.has(scale + 1) else np.array(0)
        return quantized(storage, self.constant(scale, "scale"), zero)

    def codes(self, index: int) -> Tensor:
        """An input that is followed by its scale and zero point."""
        tensor = self.input(index)
        return replace(tensor, form=self.quantized(tensor.form.type, index + 1))

    def pair(self) -> tuple[Tensor, Tensor]:
        a, b = self.input(0), self.input(1)
        # Before opset 7, a node could name the axis of a at which b starts.
        if self.attribute("broadcast") and (axis := self.attribute("axis")) is not None:
            b = aligned_at(axis + len(a.shape) if axis < 0 else axis, b, len(a.shape))
        return a, b


Rule = Callable[[Node], list[Layer]]


def _unary(op: str, alpha: float | None = None) -> Rule:
    def rule(node: Node) -> list[Layer]:
        a = node.input(0)
        return [Layer(op, [a], a.form, None if alpha is None else node.attribute("alpha", alpha))]

    return rule


def _binary(op: str) -> Rule:
    return lambda node: [Layer(op, node.pair(), node.input(0).form)]


def _comparison(op: str) -> Rule:
    return lambda node: [compare(op, *node.pair())]


def _variadic(op: str) -> Rule:
    return lambda node: chain(op, node.inputs())


def _if_one(name: str, default: float, rule: Rule) -> Rule:
    """For an op that is one of ours only where an attribute is 1."""

    def guarded(node: Node) -> list[Layer]:
        if node.attribute(name, default) != 1:
            raise Uncovered(f"{NO_SUCH_OP}, unless {name} is 1")
        return rule(node)

    return guarded


def _after_bias(op: str) -> Rule:
    def rule(node: Node) -> list[Layer]:
        if not node.has(1):
            return _unary(op)(node)
        [add] = chain("add", [node.input(0), node.input(1)])
        return [add, Layer(op, [result_of(add)], add.out)]

    return rule


def _gelu(node: Node) -> list[Layer]:
    return _unary("gelu_tanh" if node.attribute("approximate") == "tanh" else "gelu")(node)


def _prelu(node: Node) -> list[Layer]:
    a, slope = node.pair()
    if node.opset < 7 and len(slope.shape) == 1:
        slope = aligned_at(1, slope, len(a.shape))  # It had one slope for each channel.
    return [Layer("prelu", [a, slope], a.form)]


def _clip(node: Node) -> list[Layer]:
    a = node.input(0)

    def bound(index: int, name: str, none: float) -> float:
        if not node.has(index):
            return float(node.attribute(name, none))
        values = node.constant(index, f"bound {name}")
        if values.size != 1:
            raise Uncovered(f"its bound {name} is not one number")
        return int(values.item()) if values.dtype.kind in "iu" else float(values.item())

    return [
        Layer("clamp", [a], a.form, clamp=(bound(1, "min", -math.inf), bound(2, "max", math.inf)))
    ]


def _cast(node: Node) -> list[Layer]:
    to = node.attribute("to")
    element = TensorProto.DataType.Value(to) if isinstance(to, str) else to
    return [cast(node.input(0), Form(type_name(element)))]


def _where(node: Node) -> list[Layer]:
    return [Layer("select", [node.input(1), node.input(2), node.input(0)], node.input(1).form)]


def _mean(node: Node) -> list[Layer]:
    if len(node.proto.input) > 1:
        raise Uncovered(NO_SUCH_OP)
    return [copy(node.input(0))]


def _dropout(node: Node) -> list[Layer]:
    if node.has(2) and node.constant(2, "training mode").any():
        raise Uncovered("it drops elements at random")
    if any(node.scope.uses[name] for name in node.proto.output[1:]):
        raise Uncovered("its mask is used, and ewcheck's ops have one output")
    return [copy(node.input(0))]


def _quantize(node: Node) -> list[Layer]:
    a = node.input(0)
    if node.has(2):
        storage = node.input(2).form.type
    else:
        storage = type_name(node.attribute("output_dtype") or TensorProto.UINT8)
    return [Layer("cast", [a], node.quantized(storage, 1))]


def _dequantize(node: Node) -> list[Layer]:
    element = node.attribute("output_dtype")
    out = Form(type_name(element)) if element else node.input(1).form
    return [Layer("cast", [node.codes(0)], out)]


def _qlinear(op: str, inputs: int, alpha: float | None = None) -> Rule:
    def rule(node: Node) -> list[Layer]:
        codes = [node.codes(3 * index) for index in range(inputs)]
        out = node.quantized(node.input(0).form.type, 3 * inputs)
        return [Layer(op, codes, out, None if alpha is None else node.attribute("alpha", alpha))]

    return rule


def _qlinear_where(node: Node) -> list[Layer]:
    a, b = node.input(1), node.input(4)
    if not node.codes(1).form == node.codes(4).form == node.quantized(a.form.type, 7):
        raise Uncovered("its scales differ, and ewcheck's select does not requantize")
    return [Layer("select", [a, b, node.input(0)], a.form)]


_UNARY = {
    "Abs": "abs",
    "Atan": "atan",
    "BitwiseNot": "not",
    "Ceil": "ceil",
    "Cos": "cos",
    "Erf": "erf",
    "Exp": "exp",
    "Floor": "floor",
    "HardSwish": "hard_swish",
    "Log": "log",
    "Neg": "neg",
    "Not": "not",
    "Reciprocal": "reciprocal",
    "Relu": "relu",
    "Round": "round",
    "Sigmoid": "sigmoid",
    "Sin": "sin",
    "Softplus": "softplus",
    "Sqrt": "sqrt",
    "Tanh": "tanh",
    "com.microsoft.Gelu": "gelu",
}

_BINARY = {
    "Add": "add",
    "Sub": "sub",
    "Mul": "mul",
    "Div": "div",
    "And": "and",
    "Or": "or",
    "Xor": "xor",
    "BitwiseAnd": "and",
    "BitwiseOr": "or",
    "BitwiseXor": "xor",
}

_COMPARISONS = {
    "Equal": "equal",
    "Greater": "greater",
    "GreaterOrEqual": "greater_equal",
    "Less": "less",
    "LessOrEqual": "less_equal",
}

_RULES: dict[str, Rule] = {
    **{name: _unary(op) for name, op in _UNARY.items()},
    **{name: _binary(op) for name, op in _BINARY.items()},
    **{name: _comparison(op) for name, op in _COMPARISONS.items()},
    "Sum": _variadic("add"),
    "Min": _variadic("min"),
    "Max": _variadic("max"),
    "Mean": _mean,
    "Pow": lambda node: [power(*node.pair())],
    "PRelu": _prelu,
    "LeakyRelu": _unary("leaky_relu", 0.01),
    "Elu": _unary("elu", 1.0),
    "Celu": _if_one("alpha", 1.0, _unary("elu", 1.0)),
    "Selu": _if_one("gamma", 1.0507010221481323, _unary("elu", 1.6732631921768188)),
    "Swish": _if_one("alpha", 1.0, _unary("silu")),
    "Gelu": _gelu,
    "Clip": _clip,
    "Where": _where,
    "Cast": _cast,
    "CastLike": lambda node: [cast(node.input(0), node.input(1).form)],
    "Identity": lambda node: [copy(node.input(0))],
    "Dropout": _dropout,
    "QuantizeLinear": _quantize,
    "DequantizeLinear": _dequantize,
    "com.microsoft.QuantizeLinear": _quantize,
    "com.microsoft.DequantizeLinear": _dequantize,
    "com.microsoft.QLinearAdd": _qlinear("add", 2),
    "com.microsoft.QLinearMul": _qlinear("mul", 2),
    "com.microsoft.QLinearSigmoid": _qlinear("sigmoid", 1),
    "com.microsoft.QLinearLeakyRelu": _qlinear("leaky_relu", 1, 0.01),
    "com.microsoft.QLinearWhere": _qlinear_where,
    "com.microsoft.QuickGelu": _if_one("alpha", 1.702, _unary("silu")),
    "com.microsoft.FastGelu": _after_bias("gelu_tanh"),
    "com.microsoft.BiasGelu": _after_bias("gelu"),
    "com.microsoft.BiasAdd": _variadic("add"),
}

_OTHERS = {
    "": """
        Acos Acosh Affine Asin Asinh Atanh BatchNormalization BitCast BitShift Cosh Expm1 GeGLU
        HardSigmoid ImageScaler IsInf IsNaN Log1p Mish Mod ParametricSoftplus RegexFullMatch Scale
        ScaledTanh Shrink Sign Sinh Softsign StringConcat SwiGLU Tan ThresholdedRelu""",
    "com.microsoft": """
        BiasDropout BitmaskBiasDropout BitmaskDropout GatedAdd LinearAttentionGate MulInteger
        QOrderedGelu ScaledSiLU SwiGLU""",
    "ai.onnx.ml": "Binarizer CategoryMapper Imputer LabelEncoder Scaler",
}


def is_elementwise(node: NodeProto) -> bool:
    if node.op_type == "BatchNormalization" and len(list(filter(None, node.output))) > 1:
        return False  # In training it takes the statistics of the batch.
    return full_op(node) in _RULES or node.op_type in _OTHERS.get(node.domain, "").split()


def has_rule(node: NodeProto) -> bool:
    return full_op(node) in _RULES


def layers_of(node: Node) -> list[Layer]:
    if not has_rule(node.proto):
        raise Uncovered(NO_SUCH_OP)
    return _RULES[full_op(node.proto)](node)
