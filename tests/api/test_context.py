"""Contexts from Python values, and back."""

from datetime import date

import numpy as np
import pytest

from fcagraph import Context
from fcagraph.errors import InputError, UnknownNameError
from fcagraph.formats.naming import base_name, unique_name, unique_names

SMALL = Context({"duck": ["flies", "swims"], "owl": ["flies"], "rock": []})
PETS = {
    "name": ["rex", "tom", "007"],
    "legs": [4.0, None, 2.0],
    "tame": [True, False, True],
    "born": [date(2020, 1, 2), date(2023, 1, 2), None],
}
SCALED = Context(
    {
        "rex": ["legs=4", "tame", "born<2022-01-01"],
        "tom": ["born>=2022-01-01"],
        "007": ["legs=2", "tame"],
    }
)
SCALE = {"born": "bins:2022-01-01"}


def test_derivation():
    assert SMALL.extent("flies") == ("duck", "owl")
    assert SMALL.intent([]) == SMALL.intent("duck") == ("flies", "swims")
    with pytest.raises(UnknownNameError, match="Did you mean 'flies'"):
        SMALL.extent("Flies")


def test_from_pairs_and_dict():
    pairs = [("duck", ["flies", None]), ("owl", "flies"), ("duck", "swims"), ("rock", None)]
    assert Context.from_pairs(iter(pairs)) == SMALL
    assert Context.from_pairs(pairs).reading["named"]
    assert Context.from_dict({"duck": {"swims", "flies"}, "owl": "flies", "rock": set()}) == SMALL
    assert Context.from_dict({1: range(2), 2.5: [True]}) == Context(
        {"1": ["0", "1"], "2.5": ["true"]}
    )


@pytest.mark.parametrize("pair", [(None, "a"), ("a",), "ab", ("a", {"b": 1}), ("a", [["b"]]), 3])
def test_bad_pairs(pair):
    with pytest.raises(InputError, match="Row 2"):
        Context.from_pairs([("a", "b"), pair])


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_frames_and_parquet(library, tmp_path):
    frame = pytest.importorskip(library).DataFrame(PETS)
    context = Context.from_frame(frame, scale=SCALE)
    assert context == SCALED
    assert next(Context.from_frame(frame[:1], like=context.reading).rows()) == next(context.rows())
    pytest.importorskip("pyarrow")
    path = tmp_path / "pets.parquet"
    if library == "pandas":
        assert Context.from_frame(frame.set_index("name"), scale=SCALE) == SCALED
        frame.set_index("name").rename_axis(None).to_parquet(path)
    else:
        frame.write_parquet(path)
    assert Context.read(path, scale=SCALE) == SCALED
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="not a readable Parquet"):
        Context.read(path)


@pytest.mark.parametrize("sparse", [False, True])
def test_to_pandas(sparse):
    pytest.importorskip("pandas")
    frame = SMALL.to_pandas(sparse)
    assert frame.to_numpy().tolist() == [[True, True], [True, False], [False, False]]
    assert Context.from_frame(frame) == SMALL


def test_arrays():
    cells = np.array([[1, 1], [1, 0], [0, 0]])
    assert Context.from_array(cells, SMALL.objects, SMALL.attributes) == SMALL
    assert not Context.from_array(cells > 0).reading["named"]
    for bad, message in (cells * 2, r"'2' at \[0, 0\]"), (cells[0], "two-dim"), ([[np.nan]], "nan"):
        with pytest.raises(InputError, match=message):
            Context.from_array(bad)
    with pytest.raises(InputError, match="3 x 2"):
        Context.from_array(cells, ["a"])
    sparse = pytest.importorskip("scipy.sparse").csr_array(cells)
    assert Context.from_array(sparse) == Context.from_array(cells)


def test_suffixes():
    assert unique_names(["a", "a", "a (2)", "a"]) == ["a", "a (3)", "a (2)", "a (4)"]
    assert (unique_name("a", {"a", "a (2)"}), unique_name("b", {"a"})) == ("a (3)", "b")
    assert [base_name(name) for name in ("a (12)", "a (1)", "a(2)")] == ["a", "a (1)", "a(2)"]
