"""What a typed table brings with it, in memory and in Parquet: its index and its orders."""

import io

import pytest
from test_tables import read, rows

from fcagraph import Context, Lattice
from fcagraph.errors import DuplicateNameError, InputError

pd = pytest.importorskip("pandas")

PEOPLE = pd.DataFrame(
    {"sex": ["male", "female", "female", "male", "female", "male"], "deck": list("aabbab")}
)
SIZES = ["small", "medium", "large", "huge"]


def through_parquet(frame, **options):
    pytest.importorskip("pyarrow")
    file = io.BytesIO()
    write = frame.to_parquet if isinstance(frame, pd.DataFrame) else frame.write_parquet
    write(file, row_group_size=2)
    return read(file.getvalue(), "data.parquet", **{"as_": "table"} | options)


@pytest.fixture(params=[Context.from_frame, through_parquet], ids=["frame", "parquet"])
def take(request):
    return request.param


@pytest.mark.parametrize(
    "frame",
    [PEOPLE, PEOPLE[2:], PEOPLE[::-2], PEOPLE.iloc[[4, 0, 1]], PEOPLE[["sex"]]],
    ids=["whole", "tail", "stepped", "picked", "one column"],
)
def test_the_index_names_the_objects(take, frame):
    context = take(frame)
    assert context.objects == tuple(map(str, frame.index))
    women = frame.loc[[int(name) for name in context.extent("sex=female")]]
    assert women.equals(frame[frame.sex == "female"])


def test_a_column_of_names_comes_before_an_unnamed_index(take):
    named = PEOPLE.assign(name=list("uvwxyz")).iloc[[4, 0, 1]]
    assert rows(take(named))["y"] == "deck=a sex=female"
    assert take(named.rename_axis("seat"), drop="name").objects == ("4", "0", "1")
    assert take(PEOPLE[3:], id_column="none").objects == ("1", "2", "3")


def test_repeated_labels_stay_apart(take):
    context = take(pd.concat([PEOPLE[:2], PEOPLE[:1]]))
    assert context.objects == ("0", "1", "0 (2)")
    assert any("'0 (2)'" in notice for notice in context.notices)


def test_a_multiindex_is_joined_unless_its_levels_are_asked_for(take):
    frame = PEOPLE.assign(seat=range(6)).set_index(["deck", "seat"])
    context = take(frame)
    assert context.extent("sex=female") == ("a 1", "b 2", "a 4")
    assert take(frame[:1], like=context.reading).objects == ("a 0",)
    by_seat = take(frame, id_column="seat")
    assert rows(by_seat)["2"] == rows(take(frame, like=by_seat.reading))["2"] == "deck=b sex=female"
    pairs = take(frame, as_="pairs", object="deck", attribute="sex")
    assert rows(pairs) == {"a": "female male", "b": "female male"}


def test_two_columns_are_a_table_unless_pairs_are_asked_for():
    assert rows(Context.from_frame(PEOPLE))["1"] == "deck=a sex=female"
    pairs = Context.from_frame(PEOPLE, as_="pairs")
    assert rows(pairs) == {"male": "a b", "female": "a b"}
    assert Context.from_frame(PEOPLE, like=pairs.reading) == pairs


def test_labels_last_through_edits():
    lattice = Lattice.build(Context.from_frame(PEOPLE[:4]))
    lattice.add_objects(Context.from_frame(PEOPLE[5:], like=lattice.reading))
    assert lattice.context.objects == ("0", "1", "2", "3", "5")
    with pytest.raises(DuplicateNameError, match="'0'"):
        lattice.add_objects(Context.from_frame(PEOPLE[:1], like=lattice.reading))
    # Rows 1 and 4 are alike, and still neither takes the name of the other.
    later = PEOPLE.drop(1)
    lattice.sync(Context.from_frame(later, like=lattice.reading), yes=True)
    assert lattice.context == Context.from_frame(later)
    assert read(later.to_csv(), like=lattice.reading) == lattice.context


def test_numbered_objects_stay_numbered():
    lattice = Lattice.build(Context.from_frame(PEOPLE, id_column="none"))
    lattice.add_objects(Context.from_frame(PEOPLE[:1], like=lattice.reading))
    assert lattice.context.objects == tuple("1234567")


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_ordered_categories_keep_their_order(take, library):
    def frame(cells, levels=SIZES):
        if library == "pandas":
            sizes = pd.Categorical(cells, levels, ordered=True)
            return pd.DataFrame({"size": sizes, "new": True})
        pl = pytest.importorskip("polars")
        return pl.DataFrame({"size": pl.Series(cells, dtype=pl.Enum(levels))}).with_columns(
            new=True
        )

    shirts = frame(["large", "small", None, "medium"])
    context = take(shirts, drop="new")
    assert context.attributes == tuple(f"size>={size}" for size in SIZES)
    assert [len(row) for _, row in context.rows()] == [3, 1, 0, 2]
    assert take(shirts, drop="new", scale={"size": "ordinal"}) == context
    for scale in {"size": "interordinal"}, {"*": "interordinal"}:
        between = take(shirts, scale=scale)
        assert between.extent(["size>=medium", "size<=medium"]) == between.objects[3:]
    assert "size=large" in take(shirts, scale={"size": "nominal"}).attributes
    assert take(frame(["huge"]), like=context.reading).incidences == 4
    with pytest.raises(InputError, match="'vast' is not one of"):
        take(frame(["vast"], ["vast"]), like=context.reading)
    odd = take(frame(["a", "None", "A"], ["None", "a", "A"]), drop="new")
    assert [len(row) for _, row in odd.rows()] == [2, 1, 3]


def test_numbers_and_intervals_as_categories():
    ranks = pd.Categorical([1, None, 3], [3, 2, 1], ordered=True)
    frame = pd.DataFrame({"rank": ranks, "age": pd.cut([5, 70, 30], [0, 18, 65, 120])})
    context = Context.from_frame(frame)
    assert context.extent("rank>=2") == ("0",)
    assert context.extent("age>=(18, 65]") == ("1", "2")
    assert "order of the categories in 'rank'" in through_parquet(frame[["rank"]]).notices[0]


def test_unordered_categories_are_nominal(take):
    assert take(PEOPLE.astype("category")) == take(PEOPLE)


@pytest.mark.parametrize("encoding", [None, "PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_parquet_of_any_encoding(encoding):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    table = pa.table({"name": ["duck", "owl"], "can": [["fly", "swim"], None], "note": [None] * 2})
    file = io.BytesIO()
    chosen = encoding and dict.fromkeys(["name", "can.list.element"], encoding)
    pq.write_table(table, file, use_dictionary=not encoding, column_encoding=chosen)
    assert rows(read(file.getvalue(), split="can")) == {"duck": "can=fly can=swim", "owl": ""}


def test_parquet_with_a_damaged_footer_is_read_or_refused():
    pytest.importorskip("pyarrow")
    data = pd.DataFrame({"can": [["fly"], []]}).to_parquet()
    footer = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    refusals = []
    for place in range(footer, footer + 200):
        try:
            read(data[:place] + b"\0" + data[place + 1 :])
        except InputError as error:
            refusals.append(str(error))
    assert any("not a readable Parquet" in refusal for refusal in refusals)
