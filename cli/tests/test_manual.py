"""The manual against the command and the tree."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OPTION = r"(?<![\w-])(--[a-z][\w-]*|-[a-z]\b)"


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def options_of(text):
    return set(re.findall(OPTION, text)) - {"-h", "--help"}


def commands_of(ew):
    listing = ew.run("--help").stdout.split("Subcommands:")[1]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


def options_in_help(ew, command):
    flags = re.findall(r"^  (-\S*)", ew.run(command, "--help").stdout, re.MULTILINE)
    return options_of(" ".join(flags))


def test_the_command_line_page_has_exactly_the_options_of_each_command(ew):
    parts = re.split(r"^## (.*)", (ROOT / "docs/cli.md").read_text(), flags=re.MULTILINE)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    commands = commands_of(ew)
    assert [f"`{name}`" for name in commands] == [title for title in sections if title[0] == "`"]

    def documented(section):
        rows = options_of(" ".join(re.findall(r"^\| ([^|]*) \|", section, re.MULTILINE)))
        shared = re.findall(r"\[([^]]*)\]\(#", section)
        return rows.union(*(documented(sections[title.capitalize()]) for title in shared))

    for name in commands:
        assert documented(sections[f"`{name}`"]) == options_in_help(ew, name), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_leads_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", text):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), target


def test_every_example_uses_only_options_that_its_command_has(ew):
    text = "\n".join(page.read_text() for page in PAGES).replace("\\\n", " ")
    for name in commands_of(ew):
        examples = re.findall(rf"ewcheck {name} ([^`#|\n]*)", text)
        assert examples, name
        assert options_of(" ".join(examples)) <= options_in_help(ew, name), name


def test_the_readme_links_to_every_page():
    linked = set(re.findall(r"\]\((docs/[\w-]+\.md)\)", PAGES[0].read_text()))
    assert {ROOT / path for path in linked} == set(PAGES[1:])
