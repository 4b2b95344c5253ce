"""Includes run one way: a folder uses only those that the architecture page lists above it."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/architecture.md").read_text()
ORDER = re.findall(r"^\| `([a-z/]+/)` \|", PAGE, re.MULTILINE)

# These use less than their place in the order would allow.
ONLY = {
    "kernels/": {"core/"},
    "cl/": {"core/"},
    "reference/": {"core/", "support/"},
    "validation/results/": {"core/", "support/"},
    "validation/adapters/": {"validation/plugin/"},
    "report/": {"core/", "support/", "validation/results/"},
}

PUBLIC_HEADERS = {
    "ew/" + header.name: header.relative_to(ROOT).as_posix()
    for folder in ORDER
    for header in (ROOT / folder).glob("include/ew/*")
}


def folder_of(path):
    """The folder in the order that holds the path, or None."""
    return next((folder for folder in ORDER if path.startswith(folder)), None)


def sources():
    for top in sorted({folder.split("/")[0] for folder in ORDER}):
        for path in (ROOT / top).rglob("*"):
            if (
                path.suffix in (".cpp", ".hpp", ".h")
                and "tests" not in path.relative_to(ROOT).parts
            ):
                yield path.relative_to(ROOT).as_posix()


def forbidden_includes(source, text):
    own = folder_of(source)
    allowed = {own} | ONLY.get(own, set(ORDER[: ORDER.index(own)]))
    included = re.findall(r'^#include "(.+/.+)"', text, re.MULTILINE)
    return [name for name in included if folder_of(PUBLIC_HEADERS.get(name, name)) not in allowed]


def test_every_source_is_in_a_listed_folder():
    assert len(list(sources())) > 100
    assert [source for source in sources() if not folder_of(source)] == []


def test_includes_point_up_the_list():
    found = {
        source: forbidden_includes(source, (ROOT / source).read_text()) for source in sources()
    }
    assert {source: names for source, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("validation/runner/x.cpp", "validation/sweep/sweep.hpp"),
        ("kernels/x.cpp", "reference/scalar.hpp"),
        ("report/x.cpp", "validation/judge/judge.hpp"),
        ("core/x.cpp", "ew/operator.hpp"),
    ],
)
def test_a_wrong_include_is_noticed(source, header):
    assert forbidden_includes(source, f'#include "{header}"\n') == [header]
