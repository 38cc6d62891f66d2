"""The manual's examples run, its links lead somewhere, and its reference is current."""

import doctest
import re
import runpy
import shlex
import shutil

import pytest
from manual import blocks
from paths import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
# These pages load the example themselves, so their commands run as they stand.
WORKED = [
    page
    for page in PAGES
    if any(text.startswith("fcagraph load examples/animals.csv") for _, text in blocks(page))
    and page.name != "commands.md"
]


@pytest.fixture
def clone(cli, store, tmp_path, monkeypatch):
    """A folder with the examples, and a store that has none of the manual's names yet."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    assert "animals" not in store and "simple" not in store, "They would be dropped afterwards."
    yield
    for name in ("animals", "simple"):
        if name in store:
            store.drop(name)


@pytest.mark.parametrize("page", WORKED, ids=lambda page: page.stem)
def test_commands(page, clone, cli):
    lines = [line for kind, text in blocks(page) if kind == "sh" for line in text.splitlines()]
    for line in lines:
        program, *arguments = shlex.split(line, comments=True)
        assert program == "fcagraph"
        cli(*arguments)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if ">>> " in page.read_text("utf-8")],
    ids=lambda page: page.stem,
)
def test_python_examples(page, clone):
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


def test_links_lead_to_files_and_headings():
    for page in PAGES:
        for target, heading in re.findall(
            r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")
        ):
            file = page.parent / target if target else page
            assert file.exists(), (page.name, target)
            if heading:
                titles = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
                assert heading in [title.lower().replace(" ", "-") for title in titles], page.name


def test_the_command_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts/make_reference.py"))
    assert script["PAGE"].read_text("utf-8") == script["reference"](), "Run make_reference.py."
