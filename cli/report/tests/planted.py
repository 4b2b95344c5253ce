"""Builds planted.c."""

import os
import subprocess
from pathlib import Path
from ew_fixture import compile_plugin

HERE = Path(__file__).resolve().parent


def build_planted(folder, *defines):
    """Leaves ./planted.so there."""
    include = HERE.parents[2] / "validation/plugin/include"
    command = [os.environ["EW_COMPILER"], "-xc", "-O2", "-shared", "-fPIC", f"-I{include}"]
    subprocess.run(
        [*command, *defines, HERE / "planted.c", "-o", folder / "planted.so"], check=True
    )
