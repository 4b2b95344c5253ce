"""Runs a reader in a child process, since the runtimes can crash on a model and write to stderr."""

import contextlib
import faulthandler
import json
import os
import signal
import warnings
from collections.abc import Callable
from typing import Any

from ewcheck._models import ModelError

Work = Callable[[], dict[str, Any]]


def one_line(error: BaseException) -> str:
    text = " ".join(str(error).split()) or type(error).__name__
    return text if len(text) <= 400 else text[:400] + "..."


def _reply(work: Work, diagnosis: str) -> str:
    try:
        return json.dumps({"result": work()}, allow_nan=False)
    except ModelError as error:
        message = str(error)
    except ImportError as error:
        message = f"a package that reads it does not load: {one_line(error)}"
    except MemoryError:
        message = "there is not enough memory to read it"
    except Exception as error:
        # The parsers have no error type of their own, and any field of a damaged file can be wrong.
        message = f"{diagnosis} ({one_line(error)})"
    return json.dumps({"error": message})


def _silence() -> None:
    faulthandler.disable()
    warnings.simplefilter("ignore")
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)


def in_child(work: Work, diagnosis: str) -> dict[str, Any]:
    """What `work` returns. Any failure is a ModelError, and an unforeseen one gives `diagnosis`."""
    read_end, write_end = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.close(read_end)
            _silence()
            with open(write_end, "w") as pipe:
                pipe.write(_reply(work, diagnosis))
            os._exit(0)
        finally:
            os._exit(1)
    os.close(write_end)
    try:
        with open(read_end) as pipe:
            text = pipe.read()
    except BaseException:
        with contextlib.suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)
        raise
    finally:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status == -signal.SIGKILL:
        raise ModelError("the process that read it was killed, perhaps for lack of memory")
    if status != 0:
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        raise ModelError(f"reading it crashed ({cause}); perhaps {diagnosis}")
    reply = json.loads(text)
    if "error" in reply:
        raise ModelError(reply["error"])
    result: dict[str, Any] = reply["result"]
    return result
