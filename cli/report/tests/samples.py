"""The committed sample of each kind of file, to edit and save."""

import json
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CONFORMANCE = ROOT / "validation/tests/results-v1.json"


def sample_path(kind):
    return CONFORMANCE if kind == "conformance" else ROOT / f"report/files/tests/{kind}-v1.json"


def sample(kind, changes=()):
    """`changes` maps places such as "request.shard.index" or "backends.0.name" to new values."""
    file = json.loads(sample_path(kind).read_text())
    for place, value in dict(changes).items():
        *parents, last = [int(key) if key.isdigit() else key for key in place.split(".")]
        holder = file
        for key in parents:
            holder = holder[key]
        holder[last] = value
    return file


def save(ew, **files):
    for name, file in files.items():
        (ew.folder / f"{name}.json").write_text(json.dumps(file))


def load(ew, name):
    return json.loads((ew.folder / f"{name}.json").read_text())
