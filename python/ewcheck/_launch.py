"""The `ewcheck` command. It replaces itself with a fresh interpreter that can host a sweep."""

import os
import sys
import sysconfig
from typing import NoReturn


def _program() -> str:
    """The word by which replay lines call the command."""
    if not sys.argv[0].endswith("__main__.py"):
        return sys.argv[0]
    return os.path.join(sysconfig.get_path("scripts"), "ewcheck")


def main() -> NoReturn:
    environment = dict(os.environ)
    # NumPy's BLAS would start threads in the parent, which has to be able to fork.
    environment.setdefault("OPENBLAS_NUM_THREADS", "1")
    # So would ONNX Runtime, for its telemetry.
    environment["ORT_DISABLE_TELEMETRY"] = "1"
    if sys.argv[1:2] == ["run"]:
        environment.setdefault("OMP_WAIT_POLICY", "passive")  # cli/main.cpp says why.
    # This library keeps a kernel's signal handlers away from the guard pages. It goes by its
    # descriptor, since LD_PRELOAD cannot hold a path that has a space.
    signals = os.open(os.path.join(os.path.dirname(__file__), "lib", "ew-signals.so"), os.O_RDONLY)
    os.set_inheritable(signals, True)
    environment["LD_PRELOAD"] = f"/proc/self/fd/{signals}:{os.environ.get('LD_PRELOAD', '')}"
    # A worker may crash at any time, so its output is not buffered.
    interpreter = [sys.executable, "-P", "-u", "-c", "from ewcheck._launch import host; host()"]
    os.execve(sys.executable, [*interpreter, _program(), *sys.argv[1:]], environment)


def host() -> NoReturn:
    import signal

    ours, _, users = os.environ.pop("LD_PRELOAD").partition(":")
    os.close(int(os.path.basename(ours)))
    if users:
        os.environ["LD_PRELOAD"] = users
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)

    from ewcheck import _native

    words = [os.fsencode(word) for word in sys.argv[1:]]
    del sys.argv[1:]
    # The command has flushed its output, and closing a framework that it has imported is slow.
    os._exit(_native.run_command(words))
