"""ONNX models of one node."""

from typing import NamedTuple

import numpy as np
from onnx import helper, numpy_helper

from ewcheck._arrays import DTYPES

OPSET = 21  # The first that quantizes to 16 bits. ONNX Runtime has had it since 1.18.
IR_VERSION = 10
MICROSOFT = "com.microsoft"
OUTPUT = "out"


class Input(NamedTuple):
    name: str
    type: str


class Constant(NamedTuple):
    """A scalar. It is held as bytes so that a node with -0 differs from one with +0."""

    type: str
    data: bytes


class Node(NamedTuple):
    domain: str
    op: str
    operands: tuple[Input | Constant, ...]
    out: str
    attributes: tuple[tuple[str, float | str], ...]


def constant(type: str, value: float) -> Constant:
    return Constant(type, np.array(value, DTYPES[type]).tobytes())


def element_type(type: str) -> int:
    return int(helper.np_dtype_to_tensor_dtype(DTYPES[type]))


def build(node: Node) -> bytes:
    """The model names no shapes, so one session serves them all."""
    names, inputs, constants = [], [], []
    for index, operand in enumerate(node.operands):
        if isinstance(operand, Input):
            names.append(operand.name)
            inputs.append(
                helper.make_tensor_value_info(names[-1], element_type(operand.type), None)
            )
        else:
            names.append(f"constant{index}")
            value = np.frombuffer(operand.data, DTYPES[operand.type]).reshape(())
            constants.append(numpy_helper.from_array(value, names[-1]))
    proto = helper.make_node(node.op, names, [OUTPUT], domain=node.domain)
    proto.attribute.extend(helper.make_attribute(key, value) for key, value in node.attributes)
    out = helper.make_tensor_value_info(OUTPUT, element_type(node.out), None)
    model = helper.make_model(
        helper.make_graph([proto], node.op, inputs, [out], constants),
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(MICROSOFT, 1)],
    )
    return bytes(model.SerializeToString())
