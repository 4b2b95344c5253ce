"""Sweeps one Python function. The command does the work, in a fresh interpreter that can fork."""

import dataclasses
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from ewcheck._declaration import Arrays, Declaration, declare
from ewcheck._errors import Error
from ewcheck._options import Names, OpOptions, as_text
from ewcheck._report import Example, Finding, Report

File = str | os.PathLike[str]


def _shape_text(shape: str | Sequence[int] | Sequence[Sequence[int]]) -> str:
    if isinstance(shape, str):
        return shape
    if len(shape) > 0 and isinstance(shape[0], Sequence):
        return ",".join(_shape_text(one) for one in shape if isinstance(one, Sequence))
    return "x".join(map(str, shape)) or "scalar"


def _flags(options: Mapping[str, object]) -> list[str]:
    return [
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={as_text(value)}")
        for key, value in options.items()
        if value is not None and value is not False
    ]


def _selection(declared: Declaration) -> dict[str, object]:
    """The options that leave out the cells which the function does not claim to have."""
    from ewcheck import _native

    rows = [row for row in _native.cells() if row[0] in declared.cells]
    ops, types = zip(*(cell.split("/") for cell in declared.cells), strict=True)
    selection: dict[str, object] = {"op": sorted(set(ops)), "type": sorted(set(types))}
    for key, values in (
        ("out_type", {row[3] for row in rows}),
        ("overflow", {row[4] for row in rows}),
    ):
        entry = {name: as_text(value) for name, value in selection.items()}
        if len(values) == 1 and len(_native.select_cells(entry)) > len(rows):
            selection[key] = values.pop()
    return selection


def _run_command(declared: Declaration, flags: list[str]) -> tuple[bool, str, dict[str, Any]]:
    from ewcheck._shipping import pack

    with tempfile.TemporaryDirectory(prefix="ewcheck-") as folder:
        name = re.sub(r"\W", "", declared.name, flags=re.ASCII)[:64] or "kernel"
        plugin, results = Path(folder, f"{name}.ewpickle"), Path(folder, "results.json")
        plugin.write_bytes(pack(declared))
        command = [sys.executable, "-P", "-m", "ewcheck", "run", f"--plugin={plugin}"]
        done = subprocess.run(
            [*command, f"--json={results}", *flags],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        printed, _, reason = ("\n" + done.stderr).rpartition("\newcheck: ")
        if done.returncode not in (0, 1) or not results.exists():
            sys.stderr.write(printed[1:])
            reason = reason.replace(f"the plug-in '{plugin}'", declared.name).strip()
            raise Error(reason or f"the sweep ended with status {done.returncode}")
        sys.stderr.write(done.stderr)
        return done.returncode == 0, done.stdout, json.loads(results.read_bytes())


def _finding(record: Mapping[str, Any]) -> Finding:
    fields = {field.name: record[field.name] for field in dataclasses.fields(Finding)}
    fields["diagnosis"] = tuple(record["diagnosis"])
    fields["examples"] = tuple(
        Example(**example | {"error": float(example["error"])}) for example in record["examples"]
    )
    return Finding(**fields)


def check(
    function: Callable[..., Any],
    op: Names,
    type: Names = "f32",
    *,
    arrays: Arrays = "numpy",
    device: str = "cpu",
    broadcasts: bool = True,
    strides: bool = True,
    contract: File = "strict",
    against: str | None = None,
    fail_on: str | None = None,
    suite: str | None = None,
    shape: str | Sequence[int] | Sequence[Sequence[int]] | None = None,
    case: str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    expect: File | None = None,
    write_expect: File | None = None,
    skip_large: bool = False,
    require_all: bool = False,
    **options: Unpack[OpOptions],
) -> Report:
    """Sweeps a function of arrays, as `ewcheck run` sweeps a back end.

    The arguments up to `strides` and the op options are those of `kernel`. The others are the
    command's options. Raises `Error` where the command would exit with 2.
    """
    declared = declare(function, op, type, arrays, device, broadcasts, strides, options)
    replayed = {
        "contract": None if contract == "strict" else os.fspath(contract),
        "against": against,
        "seed": seed,
        "timeout": timeout,
    }
    flags = _flags(
        replayed
        | ({} if case else _selection(declared))
        | {
            "fail_on": fail_on,
            "suite": suite,
            "shape": None if shape is None else _shape_text(shape),
            "case": case,
            "jobs": jobs,
            "expect": expect,
            "write_expect": write_expect,
            "skip_large": skip_large,
            "require_all": require_all,
        }
    )
    ok, text, results = _run_command(declared, flags)

    # The command's replay line names a file that is gone, and that would not hold the user's fix.
    arguments = {"op": op, "type": type, **options, **replayed}
    if arrays != "numpy":
        arguments |= {"arrays": arrays, "device": device}
    spelled = ", ".join(f"{key}={value!r}" for key, value in arguments.items() if value is not None)
    is_named = getattr(function, "__name__", "").isidentifier()
    name = declared.name if is_named else "function"

    def replay(case_id: str) -> str:
        return f"ewcheck.check({name}, {spelled}, case={case_id!r})"

    text = re.sub(
        r"^( {0,2}replay: ).* --case (\S+)$", lambda m: m[1] + replay(m[2]), text, flags=re.M
    )
    (backend,) = results["backends"]
    for cell in backend["cells"] if ok else ():
        counts = cell["counts"]
        if cell["cell"] in declared.cells and counts["unsupported"] == sum(counts.values()):
            raise Error(f"nothing could be checked in {cell['cell']}: {cell['declined']}")
    for record in backend["findings"]:
        record["replay"] = replay(record["case_id"])
    worst_error = max(float(cell["worst_error"]) for cell in backend["cells"])
    return Report(text, ok, list(map(_finding, backend["findings"])), worst_error, results)
