"""Opens what the command line names: a runtime, a file of kernels or a model. For children only."""

import json
import os
import re
import sys
import types
from pathlib import Path
from typing import TYPE_CHECKING

from ewcheck import _declaration, _preload
from ewcheck._declaration import Declaration
from ewcheck._errors import Error
from ewcheck._runtimes import RUNTIMES, open_runtime

if TYPE_CHECKING:
    from ewcheck._worker import Opened


def _backend_name(path: Path) -> str:
    """It follows the rules for a C plug-in's name."""
    return re.sub(r"[^A-Za-z0-9_.-]|^-", "_", path.stem)[:64]


def _load(path: Path) -> list[Declaration]:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise Error(error.strerror) from None
    if path.suffix != ".py":
        from ewcheck._shipping import unpack

        return [unpack(source)]
    # As for a script, the file can import its neighbours. Its own name may be that of a package.
    sys.path.insert(0, str(path.resolve().parent))
    module = types.ModuleType("ewcheck_plugin_" + re.sub(r"\W", "_", path.stem))
    module.__file__ = os.path.abspath(path)
    sys.modules[module.__name__] = module
    _declaration.declared.clear()
    exec(compile(source, module.__file__, "exec", dont_inherit=True), vars(module))
    if not _declaration.declared:
        raise Error("it has no function with the decorator @ewcheck.kernel(op=..., type=...)")
    return list(_declaration.declared)


def inspect_plugin(path: str) -> str:
    environment = dict(os.environ)
    declarations = _load(Path(path))
    needed: set[str] = {"numpy", *(declared.arrays for declared in declarations)}
    if any("bf16" in cell for declared in declarations for cell in declared.cells):
        needed.add("ml_dtypes")
    return f"{_backend_name(Path(path))} {_preload.describe_imports(environment, needed)}"


def open_source(source: str) -> "Opened":
    # The user's file comes first, since it may set variables that NumPy reads when it is imported.
    declarations = [] if source in RUNTIMES else _load(Path(source))

    from ewcheck._functions import Functions
    from ewcheck._worker import Opened

    if declarations:
        return Opened(Functions(declarations), source)
    return Opened(open_runtime(source), "")


def cases_text(path: str, inputs: list[str], activations: str) -> str:
    """The model's cases file, with one layer on each line."""
    from ewcheck._models import read_model

    # The runtimes log as they load a model, and whatever matters comes back as an error.
    with open(os.devnull, "wb") as nowhere:
        for descriptor in 1, 2:
            os.dup2(nowhere.fileno(), descriptor)
    content = read_model(path, inputs, Path(activations) if activations else None)
    layers = ",\n".join(f"  {json.dumps(case, allow_nan=False)}" for case in content.pop("cases"))
    head = json.dumps(content, indent=1).removesuffix("\n}")
    return f'{head},\n "cases": [\n{layers}\n ]\n}}\n'
