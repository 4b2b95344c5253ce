"""Sends a function to another interpreter."""

import contextlib
import importlib
import inspect
import io
import linecache
import marshal
import pickle
import site
import sys
import sysconfig
import types
from typing import Any

import cloudpickle

from ewcheck._declaration import Declaration, plain_function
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


def _users_module(declared: Declaration) -> types.ModuleType | None:
    """The module that the function comes from, unless that is a script or an installed package."""
    module = sys.modules.get(getattr(plain_function(declared.function), "__module__", None) or "")
    file = getattr(module, "__file__", None) or ""
    installed = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
    is_users = file.endswith(".py") and not file.startswith(installed)
    return module if module and is_users and module.__name__ != "__main__" else None


def _dumps(declared: Declaration, copied: types.ModuleType | None) -> bytes:
    file = io.BytesIO()
    with contextlib.ExitStack() as stack:
        if copied and copied.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(copied)
            stack.callback(cloudpickle.unregister_pickle_by_value, copied)
        _Pickler(file).dump(declared)
    return file.getvalue()


def pack(declared: Declaration) -> bytes:
    """A function is copied if it can be, since its module may have changed since its import."""
    # A notebook's cells are in no file. Tracebacks and Triton need their text.
    cells = {name: entry for name, entry in linecache.cache.items() if entry[1:2] == (None,)}
    home = _users_module(declared)
    for copied in (home, None) if home else (None,):
        try:
            return pickle.dumps((cells, home and home.__name__, _dumps(declared, copied)))
        except (pickle.PicklingError, TypeError, ValueError, AttributeError, RuntimeError) as error:
            reason = error
    raise Error(
        f"{declared.name} cannot be sent to the process that runs the sweep: {reason}. "
        "Define it at the top level of a module that can be imported, or in a file for --plugin"
    ) from reason


def unpack(packed: bytes) -> Declaration:
    cells, home, pickled = pickle.loads(packed)
    linecache.cache.update(cells)
    # Importing the module may load a library or register an op. Under pytest, it may be impossible.
    with contextlib.suppress(ModuleNotFoundError):
        if home:
            importlib.import_module(home)
    declared: Declaration = pickle.loads(pickled)
    return declared
