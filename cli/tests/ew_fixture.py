"""The pytest fixture `ew`, which runs the command as a user does, in an empty folder."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

PLUGIN_INCLUDE = Path(__file__).resolve().parents[2] / "validation" / "plugin" / "include"


def compile_plugin(source, output, *flags):
    """Builds a shared library from one C file, and returns its path."""
    command = [os.environ["EW_COMPILER"], "-xc", "-shared", "-fPIC", f"-I{PLUGIN_INCLUDE}"]
    subprocess.run([*command, source, "-o", output, *flags, "-lm"], cwd=output.parent, check=True)
    return output


class Command:
    def __init__(self, folder):
        self.folder = folder
        self.program = os.environ["EWCHECK"].split(";")

    def save(self, array):
        path = self.folder / f"{len(list(self.folder.iterdir()))}.npy"
        np.save(path, array)
        return path

    def run(self, *arguments, **options):
        """Text is split at spaces, an array becomes a file, and a list is passed as it is."""
        words = []
        for argument in arguments:
            if isinstance(argument, np.ndarray):
                argument = self.save(argument)
            if isinstance(argument, str):
                argument = argument.split()
            words += argument if isinstance(argument, list) else [str(argument)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 60, **options}
        return subprocess.run(
            self.program + words, cwd=self.folder, text=True, check=False, **options
        )

    def printed(self, *arguments):
        done = self.run("eval", *arguments)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.removesuffix("\n")

    def eval(self, *arguments):
        assert self.printed(*arguments, "-o out.npy") == ""
        return np.load(self.folder / "out.npy")

    def refusal(self, command, *arguments, **options):
        """The message of a run that must exit with 2 and write nothing."""
        output = "-o refused.npy" if command == "eval" else ""
        done = self.run(command, *arguments, output, **options)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        assert not list(self.folder.glob("refused.npy")) + list(self.folder.glob(".*"))
        return done.stderr


@pytest.fixture
def ew(tmp_path):
    return Command(tmp_path)


@pytest.fixture
def can_count():
    """Skips the test unless Arm instructions can be counted here."""
    if not Path(os.environ["EW_TRACE_PLUGIN"]).exists():
        pytest.skip("it needs ci/build native")
    if "-plugin" not in subprocess.check_output(["qemu-aarch64", "-help"], text=True):
        pytest.skip("this qemu-aarch64 was built without plug-ins")
