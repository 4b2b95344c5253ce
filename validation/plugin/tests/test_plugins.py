"""Plug-ins as a user builds and runs them."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[2] / "examples" / "plugin"
ADD = "--op add --type f32"


@pytest.fixture
def build(tmp_path):
    def compile_c99(output, source=HERE / "variant.c", flags=(), **macros):
        (tmp_path / output).parent.mkdir(exist_ok=True)
        command = [os.environ["EW_COMPILER"], "-xc", "-std=c99", "-pedantic", "-Wall", "-Wextra"]
        command += ["-Werror", "-shared", "-fPIC", f"-I{HERE.parent / 'include'}"]
        command += [f"-D{name}={value}" for name, value in macros.items()]
        subprocess.run([*command, source, "-o", output, *flags, "-lm"], cwd=tmp_path, check=True)

    return compile_c99


def sweep(ew, *arguments):
    """The exit status, and the results of each back end by its name."""
    done = ew.run("run --json out.json", *arguments)
    assert done.returncode in (0, 1), done.stderr
    backends = json.loads((ew.folder / "out.json").read_text())["backends"]
    return done.returncode, {backend["name"]: backend for backend in backends}


def test_the_least_plugin_works_with_every_command(ew, build):
    build("add.so", EXAMPLES / "add.c")
    status, backends = sweep(ew, "--plugin add.so --op add")
    assert (status, list(backends)) == (0, ["my-add"])
    assert ew.printed("--plugin add.so add -a 1,2 -b 3,4") == "[4, 6]"
    assert "no broadcasts" in ew.refusal("eval", "add -a 1,2 -b 3 --plugin add.so")
    listed = json.loads(ew.run("list --json --plugin add.so").stdout)["backends"]
    assert [(row["name"], row["library"]) for row in listed] == [("my-add", "add.so")]


def test_the_second_example_has_one_exact_back_end(ew, build):
    build("qadd.so", EXAMPLES / "qadd.c", ["-ffp-contract=off"])
    status, backends = sweep(ew, "--plugin qadd.so --op add --type qasymm8")
    assert status == 1
    assert not backends["qadd-f64"]["findings"]
    assert backends["qadd-f32"]["findings"]
    tie = "add -a 2 -b 3 --qa 0.5,0 --qo 1,0 --type u8 --plugin qadd.so"
    assert "qadd-f64 qadd-f32" in ew.refusal("eval", tie)
    assert ew.printed(tie, "--backend qadd-f64") == "[3]"


def test_old_beside_new_and_the_replay_command(ew, build):
    build("old/k.so")
    build("new lib/k.so", SUM="x[i]-y[i]")
    plugins = ["--plugin", "old/k.so", "--plugin", "new lib/k.so", "--plugin", "old/k.so"]
    _, backends = sweep(ew, ADD, plugins)
    failing = {name: bool(backend["findings"]) for name, backend in backends.items()}
    assert failing == {"mine": False, "mine@2": True, "mine@3": False}
    replay = shlex.split(backends["mine@2"]["findings"][0]["replay"])
    assert ew.run(replay[replay.index("run") :]).returncode == 1


def test_a_built_in_name_stays_with_its_owner(ew, build):
    build("k.so", CHANGE='it.backend.name="reference"')
    assert list(sweep(ew, ADD, "--plugin k.so")[1]) == ["reference@1"]


@pytest.mark.skipif(not os.environ["EW_HAS_BENCH"], reason="this build has no bench")
def test_two_builds_in_one_process_keep_their_own_dependencies(ew, build):
    for folder, sign in (("old", "+"), ("new", "-")):
        (ew.folder / "h.c").write_text(f"float helper(float x, float y) {{ return x {sign} y; }}\n")
        build(f"{folder}/libh.so", "h.c")
        link = [f"-L{folder}", "-lh", "-Wl,-rpath,$ORIGIN"]
        build(f"{folder}/k.so", flags=link, SUM="helper(x[i],y[i])")
    done = ew.run("bench --plugin old/k.so --plugin new/k.so --min-time 1e-4", ADD)
    rows = {line.split("/")[0]: line for line in done.stdout.splitlines()}
    assert "FAILED" not in rows["mine"]
    assert "FAILED" in rows["mine@2"]


@pytest.mark.parametrize(
    "change",
    [
        "it.backend.size=sizeof(it)",
        "it.backend.size=offsetof(ew_backend,destroy);it.backend.true_value=7",
    ],
)
def test_longer_and_shorter_structs_load(ew, build, change):
    build("k.so", CHANGE=change)
    assert ew.printed("add -a 1 -b 2 --plugin k.so") == "[3]"


@pytest.mark.parametrize(
    ("macros", "reason"),
    [
        ({"CHANGE": "it.backend.abi=2"}, "ABI version 2, and this ewcheck takes version 1"),
        ({"ew_plugin_backend": "misspelt"}, "does not export the function ew_plugin_backend"),
        ({"SUM": "helper(x[i],y[i])"}, "undefined symbol: helper"),
        ({"COUNT": 0}, "no back end"),
        ({"COUNT": "INT32_MAX"}, "must return NULL after the last"),
        ({"ON_LOAD": "abort()"}, "died of signal 6"),
        ({"ON_LOAD": "exit(0)"}, "exited with status 0"),
    ],
)
def test_a_plugin_that_cannot_load_is_an_error(ew, build, macros, reason):
    build("k.so", **macros)
    message = ew.refusal("run", "--plugin k.so")
    assert "cannot load the plug-in 'k.so'" in message
    assert reason in message


def test_files_that_are_no_plugin(ew, build):
    build("k.so")
    library = bytearray((ew.folder / "k.so").read_bytes())
    library[18] = 183 if library[18] == 62 else 62  # ELF's numbers of AArch64 and x86-64.
    (ew.folder / "foreign.so").write_bytes(library)
    (ew.folder / "text.so").write_text("text" * 100)
    for path, reason in {
        "libm.so.6": "No such file",
        "/": "not a file",
        "text.so": "invalid ELF header",
        "foreign.so": "it is built for",
    }.items():
        assert reason in ew.refusal("list", "--plugin", path)


def test_missing_cpu_features(ew, build):
    build("k.so", CHANGE='it.backend.cpu_features="avx2 sve"')
    assert "mine is unavailable: this CPU lacks" in ew.refusal("run", "--plugin k.so")


def test_what_a_plugin_prints_stays_out_of_the_output(ew, build):
    build("k.so", ON_LOAD='puts("hello");fflush(stdout)')
    assert json.loads(ew.run("list --json --plugin k.so").stdout)["backends"][0]["available"]
    done = ew.run("eval add -a 1 -b 2 --plugin k.so")
    assert (done.stdout, "hello" in done.stderr) == ("[3]\n", True)


def test_a_change_of_floating_point_mode_on_loading_is_reported(ew, build):
    build("k.so", ON_LOAD="fesetround(FE_UPWARD)")
    status, backends = sweep(ew, ADD, "--plugin k.so")
    assert status == 1
    assert [finding["cause"] for finding in backends["mine"]["findings"]] == ["fp_mode"]


def test_the_command_itself_never_loads_a_plugin(ew, build):
    build("k.so", ON_LOAD='fprintf(stderr,"parent %d\\n",(int)getppid())')
    for command in ("list", f"run {ADD}", "eval add -a 1 -b 2"):
        printed = ew.run(command, "--plugin k.so").stderr
        assert "parent" in printed
        assert f"parent {os.getpid()}\n" not in printed


@pytest.mark.skipif("-cpu" not in os.environ["EWCHECK"], reason="it needs QEMU's SVE")
def test_an_sve_kernel_is_tried_at_other_vector_lengths(ew, build):
    build("sve.so", HERE / "sve_256.c", ["-march=armv8-a+sve"])
    ew.program[ew.program.index("-cpu") + 1] = "max,sve-default-vector-length=16"
    status, backends = sweep(ew, "--plugin sve.so", ADD)
    (finding,) = backends["sve-256"]["findings"]
    assert (status, finding["cause"]) == (1, "unwritten")
    assert "only at this vector length: right at 256 bits" in finding["diagnosis"]
