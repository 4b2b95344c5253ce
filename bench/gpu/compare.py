#!/usr/bin/env python3
"""Times PyTorch on what ew_gpu_bench timed, and holds ew_gpu_bench's figures to their targets.

    ew_gpu_bench --benchmark_out=gpu.json && python3 bench/gpu/compare.py gpu.json

Exits with 1 if a target is missed.
"""

import argparse
import json
import statistics
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import torch

RUNS = 15
DTYPES = {
    "f32": torch.float32,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "s8": torch.int8,
    "u8": torch.uint8,
    "s16": torch.int16,
    "u16": torch.uint16,
    "s32": torch.int32,
    "u32": torch.uint32,
}
# PyTorch's single kernel for each op that is timed beside ours.
UNARY = {
    **{op: getattr(torch, op) for op in ("rsqrt", "exp", "log", "sin", "round", "neg", "abs")},
    **{op: getattr(torch, op) for op in ("relu", "sqrt", "cos", "atan", "tanh", "erf", "sigmoid")},
    **{op: getattr(torch.nn.functional, op) for op in ("silu", "gelu", "elu", "softplus")},
    "gelu_tanh": partial(torch.nn.functional.gelu, approximate="tanh"),
    "hard_swish": torch.nn.functional.hardswish,
}
BINARY = {
    **{op: getattr(torch, op) for op in ("add", "sub", "mul", "div", "pow", "not_equal")},
    **{op: getattr(torch, op) for op in ("greater", "greater_equal", "less", "less_equal")},
    "min": torch.minimum,
    "max": torch.maximum,
    "equal": torch.eq,
    "squared_diff": partial(torch.nn.functional.mse_loss, reduction="none"),
    "prelu": torch.ops.aten._prelu_kernel,
}
FUNCTIONS = UNARY | BINARY
BROADCASTS = ("dram_row", "dram_column")
BROADCAST_SPEEDUPS = {"f32": 1.25, "f16": 2.0, "u8": 3.0}


def copy_target(op: str, types: str, workload: str) -> float:
    """The least share of a copy's bandwidth; 0 where there is no target."""
    if workload != "dram":
        return 0.85 if workload in BROADCASTS else 0
    op = op.removesuffix(".saturate")
    if op not in BINARY and op not in ("rsqrt", "exp", "log", "sin", "round", "neg", "abs"):
        return 0.9 if "f32" in types.split(".") and op != "cos" else 0.5
    arithmetic = op in ("add", "sub", "mul", "div", "min", "max", "squared_diff", "prelu")
    if types.startswith("q"):
        slow = arithmetic and (types == "qsymm16" or op not in ("add", "sub", "mul"))
    else:
        slow = op in ("sin", "pow") or (op == "div" and "f" not in types)
    return 0.5 if slow else 0.9


def torch_target(types: str, workload: str) -> float:
    """The least ratio to PyTorch's speed; 0 where there is no target."""
    if workload in BROADCASTS:
        return BROADCAST_SPEEDUPS.get(types, 0.95)
    return 0.95 if workload == "dram" else 0


def random_tensor(op: str, type_name: str, shape: tuple[int, ...]) -> Any:
    tensor = torch.empty(shape, dtype=DTYPES[type_name], device="cuda")
    if tensor.is_floating_point():
        return tensor.uniform_(0 if op in ("log", "rsqrt", "pow") else -8, 8)
    tensor.view(torch.uint8).random_(0, 256)
    return tensor


def median_seconds(call: Callable[[], Any]) -> float:
    events = [torch.cuda.Event(enable_timing=True) for _ in range(RUNS + 1)]
    call()
    for event in events:
        call()
        event.record()
    torch.cuda.synchronize()
    return 1e-3 * float(statistics.median(map(torch.cuda.Event.elapsed_time, events, events[1:])))


def torch_seconds(op: str, types: str, workload: str, count: int) -> float | None:
    """None if PyTorch has no such cell: it neither saturates nor widens two u8 inputs."""
    a, b = (types.split(".") * 2)[:2]
    if op not in FUNCTIONS or a not in DTYPES or types == "u8.u8.s16":
        return None
    rows = count // 1024
    shapes = {
        "dram": ((count,), (count,)),
        "dram_row": ((rows, 1024), (1024,)),
        "dram_column": ((rows, 1024), (rows, 1)),
        "dram_rgb": ((count // 3, 3), (3,)),
    }[workload]
    inputs = [random_tensor(op, a, shapes[0])]
    if op not in UNARY:
        inputs.append(random_tensor(op, b, shapes[1]))
    function = FUNCTIONS[op]
    if op == "div" and not DTYPES[a].is_floating_point:
        function = partial(function, rounding_mode="trunc")
    try:
        return median_seconds(partial(function, *inputs))
    except RuntimeError as error:
        if "not implemented for" in str(error):
            return None
        raise


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("results", type=argparse.FileType(), help="ew_gpu_bench's JSON file")
    results = json.load(parser.parse_args().results)
    device = results["context"]["device"]
    if not torch.cuda.is_available() or torch.cuda.get_device_name() != device:
        parser.error(f"PyTorch's device is not {device}")

    print(f"{device}, PyTorch {torch.__version__}")
    print(f"{'':46}{'GB/s':>8}{'of copy':>9}{'x PyTorch':>11}")
    missed = 0
    for row in results["benchmarks"]:
        _, op, types, workload = row["name"].split("/")[:4]
        name = f"{op}/{types}/{workload}"
        if row.get("error_occurred"):
            print(f"{name:46}  MISSED: {row['error_message']}")
            missed += 1
            continue
        theirs = torch_seconds(op, types, workload, int(row["elements"]))
        ratio = theirs / (1e-6 * row["real_time"]) if theirs else None
        met = row["of_copy"] >= copy_target(op, types, workload) and (
            ratio is None or ratio >= torch_target(types, workload)
        )
        missed += not met
        versus = f"{ratio:.2f}" if ratio else "-"
        print(
            f"{name:46}{row['GB/s']:8.0f}{row['of_copy']:9.1%}{versus:>11}", "" if met else "MISSED"
        )
    print(f"{missed} of {len(results['benchmarks'])} miss a target")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
