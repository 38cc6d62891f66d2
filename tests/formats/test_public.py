"""Real files from public repositories, against their known counts."""

import csv

import pytest
from paths import DATA

from fcagraph import Context, Lattice
from fcagraph.errors import InputError, TooLargeError

if not DATA.is_dir():
    pytest.skip("the public data is absent", allow_module_level=True)

with (DATA / "files" / "EXPECTED.tsv").open(encoding="utf-8") as listing:
    EXPECTED = {row["file"]: row for row in csv.DictReader(listing, delimiter="\t")}
OPTIONS = {
    # By default a true/false column is one attribute, not two.
    "EgorDudyrev__mango.csv": {"scale": "*=nominal"},
    # Likewise, and by default its first column, which is all distinct, names the objects.
    "gnovis__test.csv": {"scale": "*=nominal", "id_column": "none"},
    # By default these become quartiles.
    "fivethirtyeight__candy-data.csv": {"drop": "sugarpercent,pricepercent,winpercent"},
}


@pytest.mark.parametrize("name", EXPECTED)
def test_expected_counts(name):
    expected, path = EXPECTED[name], DATA / "files" / name
    if expected["incidences"] == "REJECT":
        with pytest.raises(InputError, match="line 4"):
            Context.read(path)
        return
    context = Context.read(path, **OPTIONS.get(name, {}))
    counts = len(context.objects), len(context.attributes), context.incidences
    assert counts == tuple(int(expected[key]) for key in ("objects", "attributes", "incidences"))
    assert Context.read(path, like=context.reading) == context
    if expected["concepts"] == "REJECT":
        with pytest.raises(TooLargeError):
            Lattice.build(context, max_concepts=100_000)
        return
    lattice = Lattice.build(context)
    assert len(lattice) == int(expected["concepts"])
    assert lattice.link_count == int(expected["cover_links"])


@pytest.mark.parametrize("name", ["zoo", "votes", "mushroom", "nursery", "groceries"])
def test_csv_equals_its_fimi_twin(name):
    table, twin = (Context.read(DATA / "bench" / f"{name}.{end}") for end in ("csv", "dat"))
    assert len(table.attributes) == len(twin.attributes)
    for (_, row), (_, other) in zip(table.rows(), twin.rows(), strict=True):
        assert set(row) == {item.removesuffix("=true") for item in other}
