"""An export replaces only our own output."""

import shutil

import pytest
from reference import paper_context

from fcagraph import Context, Lattice
from fcagraph.errors import ConfirmationError

KINDS = [(end, None) for end in ("cxt", "csv", "tsv", "xlsx", "json", "csv.gz", "graphml", "dot")]
KINDS += [("csv", "lattice"), ("csv", "tree"), ("json", "tree")]


@pytest.fixture
def lattice():
    return Lattice.build(paper_context())


@pytest.mark.parametrize(("ending", "what"), KINDS)
def test_our_own_output_is_replaced_until_someone_changes_it(lattice, tmp_path, ending, what):
    file = tmp_path / f"out.{ending}"
    file.touch()
    for name in "567":
        lattice.add_object(name, ["a", "c"])
        lattice.export(file, what)
    file.write_bytes(changed := file.read_bytes() + b"\n")
    with pytest.raises(ConfirmationError, match=r"has changed.*yes=True"):
        lattice.export(file, what)
    assert file.read_bytes() == changed and len(list(tmp_path.iterdir())) == 1
    lattice.export(file, what, yes=True)
    assert file.read_bytes() != changed


@pytest.mark.parametrize(("ending", "what"), KINDS[1:])
def test_our_output_is_known_on_another_machine(lattice, tmp_path, ending, what):
    lattice.export(tmp_path / f"out.{ending}", what)
    copy = shutil.copy(tmp_path / f"out.{ending}", tmp_path / f"copy.{ending}")
    lattice.add_object("5", "c")
    lattice.export(copy, what)
    assert copy.read_bytes() != (tmp_path / f"out.{ending}").read_bytes()


@pytest.mark.parametrize(
    ("file", "text"),
    [("a.csv", "x,y\n1,2\n"), ("a.cxt", "B\n\n1\n1\n\ng\nm\nX\n"), ("a.json", '{"g": ["m"]}')],
)
def test_other_files_are_not(lattice, tmp_path, file, text):
    (tmp_path / file).write_text(text)
    (link := tmp_path / f"link-{file}").symlink_to(file)
    for write in (lattice.export, lattice.context.write):
        with pytest.raises(ConfirmationError, match="did not write it"):
            write(link)
    assert link.read_text() == text


def test_a_source_is_not_even_if_we_wrote_it(cli, lattice, name, tmp_path):
    lattice.export(file := tmp_path / f"{name}.csv")
    cli("load", file, "--drop", "c")
    assert "was read from it" in cli("export", name, file, code=1).err
    assert Context.read(file) == paper_context()
    cli("export", name, file, "--yes")
    cli("remove", name, "1")
    cli("export", name, file)
    assert len(Context.read(file).objects) == 3
