"""`--shape`, the op options and `--cases`, as a user runs them."""

import json
from pathlib import Path

import pytest

RUN = "run --backend reference"


def sweep(ew, *arguments):
    done = ew.run(RUN, *arguments, "--json results.json")
    assert done.returncode == 0, done.stderr
    results = json.loads((ew.folder / "results.json").read_text())
    return results["request"], {cell["cell"]: cell for cell in results["backends"][0]["cells"]}


def write_cases(ew, *cases):
    top = {"format": "ewcheck-cases", "version": 1, "cases": cases}
    (ew.folder / "cases.json").write_text(json.dumps(top, indent=1))


def test_a_shape_is_pinned_recorded_and_replayed(ew):
    request, cells = sweep(ew, "--op pow --type f32 --shape 8x56x1,56x3")
    assert request["own_cases"] == [{"shape": "8x56x1,56x3"}]
    worst = cells["pow/f32"]["worst"]
    assert worst["case_id"].startswith("pow/f32/8x56x1,56x3/")
    assert sweep(ew, "--case", worst["case_id"])[1]["pow/f32"]["worst"] == worst


@pytest.mark.parametrize(
    ("options", "cells"),
    [
        ("--op add,neg --type f16 --shape 3", ["add/f16", "neg/f16"]),
        ("--op add,min --type s8 --overflow saturate", ["add.saturate/s8", "min/s8"]),
        ("--op sub --type u8 --type-b s16 --overflow wrap", ["sub/u8.s16.s16"]),
        ("--op mul.saturate --type-b u8 --out-type u8", ["mul.saturate/u8"]),
        ("--op add,less --type u8 --qa 0.1,200", ["add/qasymm8", "less/qasymm8"]),
        ("--op add --qo 0.1,-5 --shape scalar", ["add/qasymm8_signed"]),
    ],
)
def test_op_options_select_cells(ew, options, cells):
    assert list(sweep(ew, options)[1]) == cells


def test_parameters_and_three_shapes_can_be_pinned(ew):
    layers = [
        {"op": "add", "type": "f32", "shape": [3], "clamp": [0, None]},
        {"op": "elu", "type": "bf16", "alpha": 0.5},
        {"op": "select", "type": "s64", "shape": [[2, 1], [3], []]},
        {"op": "cast", "type": "f32", "out_type": "u8", "qo": [0.05, 128]},
    ]
    (ew.folder / "layers.json").write_text(json.dumps({"cases": layers}))
    done = ew.run("run --backend reference --cases layers.json --json o.json")
    assert done.returncode == 0, done.stderr
    cells = json.loads((ew.folder / "o.json").read_text())["backends"][0]["cells"]
    assert [cell["cell"] for cell in cells] == [
        "add/f32",
        "select/s64",
        "cast/f32.qasymm8",
        "elu/bf16",
    ]
    assert "/alpha=0.5" in cells[-1]["worst"]["case_id"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--shape 3,4", "[3]"),
        ("--shape 3x-1", "bad shape: '-1'"),
        ("--shape 1,1,1,1", "at most three"),
        ("--shape 1x1x1x1x1x1x1x1x1", "rank"),
        ("--shape 100000x1,100000", "over the limit of 67108864 elements"),
        ("--shape 67108865", "over the limit of 67108864 elements"),
        ("--shape 4294967296x4294967296x4294967296", "over the limit"),
        ("--op add,exp --shape 3,3", "exp/f32: it takes one input"),
        ("--type f32,u8 --qa 1,0", "scales are for quantized types"),
        ("--type qasymm8 --qa 1,300", "zero point 300"),
        ("--qb 0,0", "scale 0"),
        ("--op less --qo 1,0", "has no scale"),
        ("--rounding half_evn", "did you mean 'half_even'"),
        ("--suite exhaustive --shape 3", "shapes of its own"),
        ("--case add/f32/1,1/hard --shape 3", "--case takes no"),
        ("--cases nowhere.json", "cannot read nowhere.json"),
    ],
)
def test_bad_own_cases_are_refused(ew, options, cause):
    assert cause in ew.refusal("run", options)


def test_a_file_of_version_one_keeps_its_meaning(ew):
    request, cells = sweep(ew, "--cases", Path(__file__).with_name("cases-v1.json"))
    assert list(cells) == [
        "add/qasymm8",
        "sub.saturate/u8.s16.s16",
        *(f"{op}/{type_name}" for op in ("exp", "neg") for type_name in ("f32", "f16")),
    ]
    layer, unary, widening = request["own_cases"]
    assert (layer["name"], layer["rounding"]) == ("bloc 1/addé", "half_away")
    assert [layer[key] for key in ("qa", "qb", "qo")] == ["0.05,128", "0.02,3", "0.06,120"]
    assert [own["shape"] for own in (layer, unary, widening)] == ["2x5,5", "3x1", "4,scalar"]


def test_a_file_lists_layers_which_flags_narrow_and_complete(ew):
    write_cases(
        ew,
        {"name": "bias, 1", "op": "add", "type": "u8", "shape": [[2, 5], [5]], "qa": [0.05, 128]},
        {"op": ["exp", "neg"], "type": "f16", "shape": [], "qa": None},
        {"op": "add", "type": "qasymm8", "shape": "7, 1", "rounding": "half_up"},
    )
    request, cells = sweep(ew, "--cases cases.json --rounding half_away")
    assert list(cells) == ["add/qasymm8", "exp/f16", "neg/f16"]
    assert [(own["shape"], own["rounding"]) for own in request["own_cases"]] == [
        ("2x5,5", "half_away"),
        ("scalar", "half_away"),
        ("7,1", "half_up"),
    ]
    assert request["own_cases"][0]["name"] == "bias, 1"
    assert request["own_cases"][0]["qa"] == "0.05,128"
    request, cells = sweep(ew, "--cases cases.json --op exp")
    assert (len(request["own_cases"]), list(cells)) == (1, ["exp/f16"])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"shapes": "3"}, "7: cases[1].shapes: unknown key 'shapes'; did you mean 'shape'?"),
        ({"op": "ad"}, "6: cases[1]: unknown op 'ad'"),
        ({"op": []}, "7: cases[1].op: it is empty"),
        ({"shape": [1.5]}, "8: cases[1].shape[0]: expected a whole number"),
        ({"qa": [0.5]}, "7: cases[1].qa: expected a scale and a zero point"),
    ],
)
def test_a_bad_entry_is_named(ew, entry, message):
    write_cases(ew, {}, entry)
    assert f"cases.json:{message}" in ew.refusal("run", "--cases cases.json")
