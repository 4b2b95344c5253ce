"""Builds planted.c."""

from pathlib import Path

from ew_fixture import compile_plugin

HERE = Path(__file__).resolve().parent


def build_planted(folder, *defines):
    """Leaves ./planted.so there."""
    compile_plugin(HERE / "planted.c", folder / "planted.so", "-O2", *defines)
