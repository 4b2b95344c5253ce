"""Runs the commands of docs/tutorial.md, and compares their output with what the page shows."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/tutorial.md").read_text()
STATUS = "exit status of the command:"


@dataclass
class Step:
    command: str
    output: list[str]
    status: int = 0


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def steps_of_the_page():
    """A command must exit with 0, unless the page follows it with `echo $?` and another status."""
    steps = []
    for line in "".join(blocks("console")).splitlines():
        if line.startswith("$ "):
            steps.append(Step(line[2:], []))
        elif line.startswith("> "):
            steps[-1].command += "\n" + line[2:]
        elif steps[-1].command == "echo $?":
            steps.pop()
            steps[-1].status = int(line)
        else:
            steps[-1].output.append(line)
    return steps


def without_what_a_suite_decides(line):
    """Counts, times and the smallest case change as the suites grow. A count of 0 must stay 0."""
    line = re.sub(r"(--case \w+/\w+/)\S+", r"\1CASE", line)
    line = re.sub(r"(a =|b =|expected|got) \d+\b", r"\1 CODE", line)
    line = re.sub(r"in [\d.]+ s$", "in TIME", line)
    line = re.sub(r"\b[1-9]\d* (?=case|passed|failed)", "SOME ", line)
    return " ".join(line.split())


def matches(shown, printed):
    def lines(text):
        return [without_what_a_suite_decides(line) + "\n" for line in text if line.strip()]

    pattern = "".join(r"(.*\n)*" if line == "...\n" else re.escape(line) for line in lines(shown))
    return re.fullmatch(pattern, "".join(lines(printed))) is not None


def test_each_command_does_what_the_page_shows(tmp_path):
    # The commands see the repository with nothing but the program under test in build/.
    for entry in ROOT.iterdir():
        if entry.name != "build":
            (tmp_path / entry.name).symlink_to(entry)
    (tmp_path / "build/native/bin").mkdir(parents=True)
    (tmp_path / "build/native/bin/ewcheck").symlink_to(Path(os.environ["EWCHECK"]).resolve())

    steps = steps_of_the_page()
    assert {step.status for step in steps} == {0, 1}
    script = "".join(f'{step.command}\necho "{STATUS} $?"\n' for step in steps)
    session = subprocess.run(
        ["bash", "-c", "exec 2>&1\n" + script],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
        timeout=300,
        check=True,
    )
    results = re.findall(rf"(.*?){STATUS} (\d+)\n", session.stdout, re.DOTALL)
    for step, (printed, status) in zip(steps, results, strict=True):
        transcript = f"$ {step.command}\n{printed}"
        assert int(status) == step.status, transcript
        assert matches(step.output, printed.splitlines()), transcript


def test_the_page_quotes_the_example_as_it_is():
    (quoted,) = blocks("c")
    assert quoted in (ROOT / "examples/tutorial/kernel.c").read_text()


def test_only_what_a_suite_decides_may_differ():
    shown = ["...", "mine: 391 passed, 0 failed in 0.1 s"]
    assert matches(shown, ["a table", "mine: 5000 passed, 0 failed in 12.0 s"])
    assert not matches(shown, ["mine: 391 passed, 2 failed in 0.1 s"])
    assert not matches(shown, ["mine: 0 passed, 0 failed in 0.1 s"])
    assert not matches(["[2, 3]"], ["[2, 2]"])
    assert not matches([], ["kernel.c: warning"])
