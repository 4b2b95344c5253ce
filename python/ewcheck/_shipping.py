"""Sends a function to another interpreter."""

import importlib.machinery
import inspect
import io
import linecache
import marshal
import pickle
import sys
import types
from typing import Any

import cloudpickle

from ewcheck._declaration import Declaration
from ewcheck._errors import Error


def _triton_kernel(function: Any) -> Any:
    import triton

    return triton.jit(function)


def _compiled_function(function: Any, options: dict[str, Any], recompile_limit: int) -> Any:
    import torch._dynamo

    torch._dynamo.config.recompile_limit = recompile_limit
    return torch._dynamo.optimize(**options)(function)


def _arguments_of_compile(wrapper: Any) -> tuple[Any, ...] | None:
    """What `_compiled_function` needs, if the value is what torch.compile made of a function."""
    if vars(wrapper).get("_torchdynamo_wrapper_id") != id(wrapper):
        return None
    context = inspect.getclosurevars(wrapper).nonlocals.get("self")
    if type(context).__name__ != "OptimizeContext" or context is None:
        return None
    backend = context.callback
    while hasattr(backend, "_torchdynamo_orig_backend"):
        backend = backend._torchdynamo_orig_backend
    options = {"backend": backend, "nopython": context.fullgraph, "dynamic": context._dynamic}
    limit = sys.modules["torch._dynamo"].config.recompile_limit
    return wrapper._torchdynamo_orig_callable, options, limit


def _is_importable(name: str) -> bool:
    top = name.partition(".")[0]
    spec = importlib.machinery.PathFinder.find_spec(top)
    return bool(spec and spec.origin == getattr(sys.modules.get(top), "__file__", None))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        # cloudpickle would drop the name of the code's file, which tracebacks and Triton need.
        if isinstance(value, types.CodeType):
            return marshal.loads, (marshal.dumps(value),)
        # These two hold locks and compiled code, so each is made anew from its plain function.
        if isinstance(value, types.FunctionType) and (arguments := _arguments_of_compile(value)):
            return _compiled_function, arguments
        kind = type(value)
        if kind.__module__.startswith("triton.") and kind.__name__ in (
            "JITFunction",
            "InterpretedFunction",
        ):
            return _triton_kernel, (value.fn,)
        return super().reducer_override(value)


def pack(declared: Declaration) -> bytes:
    # A notebook's cells are in no file. Tracebacks and Triton need their text.
    cells = {name: entry for name, entry in linecache.cache.items() if entry[1:2] == (None,)}
    # pytest, for one, can load a module that no other interpreter could import.
    home = sys.modules.get(getattr(declared.function, "__module__", None) or "")
    by_value = bool(
        home
        and getattr(home, "__file__", None)
        and home.__name__ not in cloudpickle.list_registry_pickle_by_value()
        and not _is_importable(home.__name__)
    )
    file = io.BytesIO()
    pickle.dump(cells, file)
    if by_value:
        cloudpickle.register_pickle_by_value(home)
    try:
        _Pickler(file).dump(declared)
    except (pickle.PicklingError, TypeError, AttributeError, RuntimeError) as error:
        raise Error(
            f"{declared.name} cannot be sent to the process that runs the sweep: {error}. "
            "Define it in a module that can be imported, or in a file for --plugin"
        ) from error
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(home)
    return file.getvalue()


def unpack(packed: bytes) -> Declaration:
    file = io.BytesIO(packed)
    linecache.cache.update(pickle.load(file))
    declared: Declaration = pickle.load(file)
    return declared
