"""The rules of docs/scaling.md."""

from datetime import date

import numpy as np
import pytest
from test_tables import read, rows

from fcagraph.errors import InputError


def column(*cells, separator=";", **options):
    lines = [f"r{number}{separator}{cell}\n" for number, cell in enumerate(cells)]
    return read(f"name{separator}c\n" + "".join(lines), **options)


def scaled(*cells, **options):
    return list(rows(column(*cells, **options)).values())


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["a", "", "?", "NA"], {}, ["c=a", "", "c=?", ""]),
        (["DE", "NA"], {}, ["c=DE", "c=NA"]),
        (["Dog", "Not selected"], {}, ["c=Dog", ""]),
        (["2", "0", "", "0.5"], {"scale": "c=nonzero"}, ["c", "", "", "c"]),
        (["a", "", "?", "NA"], {"missing": "?"}, ["c=a", "", "", "c=NA"]),
        (["2", "?", "NA", "2.0"], {}, ["c=2", "", "", "c=2"]),
        (["2", "-99", "3"], {"missing": [-99]}, ["c=2", "", "c=3"]),
        (["1.1", "1.10"], {}, ["c=1.1", "c=1.10"]),
        (["t", "f"], {}, ["c=t", "c=f"]),
        (["T", "F", ""], {"scale": "c=boolean", "negate": True}, ["c", "not c", ""]),
        (["x", "y", "y"], {}, ["c=x", "c=y", "c=y"]),
        (["yes", "no"], {}, ["c", ""]),
        (["yes", "no"], {"negate": True}, ["c", "not c"]),
        (["X", ""], {"negate": True}, ["c", "not c"]),
        (["yes", "no"], {"scale": "*=nominal"}, ["c=yes", "c=no"]),
        (["Yes", "no", "?", "YES"], {}, ["c=yes", "c=no", "", "c=yes"]),
        (["yes", "no", ""], {"scale": "c=boolean", "negate": True}, ["c", "not c", ""]),
        (["10", "9", "?"], {"scale": "c=ordinal"}, ["c>=10 c>=9", "c>=9", ""]),
        (["1", "2"], {"scale": "c=interordinal"}, ["c<=1 c<=2 c>=1", "c<=2 c>=1 c>=2"]),
        (["3", "18", "70"], {"scale": {"c": [65, 18.0]}}, ["c<18", "18<=c<65", "c>=65"]),
        (["3", "18"], {"scale": {"c": np.array([-np.inf, 8])}}, ["c<8", "c>=8"]),
        (["2024-03-01"], {"scale": {"*": [date(2024, 1, 31)]}}, ["c>=2024-01-31"]),
        (["1", "7"], {"scale": "c=interordinal:5"}, ["c<=5", "c>=5"]),
        (["3", "18", "70"], {"scale": {"c": "bins:18,65"}}, ["c<18", "18<=c<65", "c>=65"]),
        (["3", "18"], {"scale": "c=bins:18,"}, ["c<18", "c>=18"]),
        (["1", "2", "3", "4"], {"scale": "*=bins:2"}, ["c<3", "c<3", "c>=3", "c>=3"]),
        (["5"] * 8 + ["9"], {"scale": "c=quartiles"}, ["c<9"] * 8 + ["c>=9"]),
        (["1.234,5", "9,25"], {"scale": "c=bins:1000,"}, ["c>=1000", "c<1000"]),
        (["$1,234.5", "$9"], {"scale": "c=bins:1000,"}, ["c>=1000", "c<1000"]),
        (["1,234", "9"], {"scale": "c=bins:5,", "decimal": ","}, ["c<5", "c>=5"]),
        (["L", "s"], {"scale": "c=ordinal:S,M,L"}, ["c>=L c>=M c>=S", "c>=S"]),
        (["none", "some"], {"scale": "c=ordinal:none,some"}, ["c>=none", "c>=none c>=some"]),
        (
            ["31.01.2024", "01.03.2024"],
            {"scale": "c=bins:2024-02-01"},
            ["c<2024-02-01", "c>=2024-02-01"],
        ),
        (["2024-02-01T00:30+01:00"], {"scale": "c=bins:2024-02-01"}, ["c<2024-02-01"]),
        (["01/03/2024"], {"scale": "c=ordinal", "date_format": "%d/%m/%Y"}, ["c>=2024-03-01"]),
    ],
)
def test_scales(cells, options, expected):
    assert scaled(*cells, **options) == expected


@pytest.mark.parametrize(
    ("cells", "scale", "message"),
    [
        (["1", "2", "many"], "c=ordinal", "line 4: In column 'c', 'many' is not a number"),
        (["a", "b"], "c=ordinal", "no order"),
        (["a", "b"], "*=ordinal", "applies to none"),
        (["2", "0"], "*=boolean", "applies to none"),
        (["S", "XL"], "c=ordinal:S,M", "line 3.*'XL' is not one of"),
        (["1,234", "9"], "c=ordinal", "line 2.*--decimal"),
        (["01/03/2024", "02/03/2024"], "c=ordinal", "line 2.*--date-format"),
        (["1", "2"], "c=bins:1", "2 to 9,999"),
        (["1", "2"], "c=bins:a,b", "edge 'a'"),
        (["1", "2"], "*=ordinal:quartile", "Did you mean ordinal:quartiles"),
        (["1", "2"], "c=cubic", "The kinds are"),
        (["1", "2"], "d=bins", "no column 'd'"),
        (list(range(2, 20_002)), "c=interordinal", "limit of 200,000,000 crosses"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(cells, scale, message):
    with pytest.raises(InputError, match=message):
        column(*cells, scale=scale)


def test_many_numbers_become_quartiles_whose_edges_stay():
    context = column(*range(100))
    assert context.attributes == ("c<25", "25<=c<50", "50<=c<75", "c>=75")
    assert [len(context.extent(it)) for it in context.attributes] == [25] * 4
    assert "quartiles" in context.notices[0]
    assert scaled(-5, "49,5", 1000, "", like=context.reading) == ["c<25", "25<=c<50", "c>=75", ""]
    assert len(column(*range(20)).attributes) == 20
    with pytest.raises(InputError, match=r"line 102.*'lots' is not a number"):
        column(*range(100), "lots")


def test_mostly_unique_text_is_left_out():
    words = [f"word {number}" for number in range(30)]
    context = column(*words)
    assert context.attributes == () and "Mostly unique" in context.notices[0]
    assert column("word 1", like=context.reading).attributes == ()
    assert len(column(*words, scale="c=nominal").attributes) == 30
    assert len(column(*words, columns="c").attributes) == 30


def test_like_keeps_each_kind_of_scale():
    assert scaled("yes", like=column("y", "n", "?").reading) == ["c=y"]
    assert scaled("yes", "no", "", like=column("yes", "no").reading) == ["c", "", ""]
    assert scaled(1, 0, like=column(0, 1, 2).reading) == ["c=1", "c=0"]
    assert scaled("no", like=column("yes", "no", negate=True).reading) == ["not c"]
    assert scaled("-", "b", like=column("a", "-", missing="-").reading) == ["", "c=b"]
    assert scaled(3, like=column(2, 4, scale="c=ordinal").reading) == ["c>=2"]
    assert scaled("a", like=column("a|b", split="|").reading) == ["c=a"]
    days = column("31/01/2024", "28/02/2024", scale="c=bins:2").reading
    assert scaled("01/03/2024", like=days) == ["c>=2024-02-28"]
    assert scaled("2024-01-05", like=days) == ["c<2024-02-28"]


def test_a_blank_column_waits_for_its_values():
    first = read("name,kind,size\nx,a,\ny,b,\n")
    assert first.attributes == ("kind=a", "kind=b")
    assert rows(read("name,kind,size\nz,a,big\n", like=first.reading)) == {"z": "kind=a size=big"}


@pytest.mark.parametrize(
    ("cells", "scale", "setting"),
    [
        (range(100), "c=ordinal:quartiles", "ordinal:25,50,75"),
        (range(100), "*=interordinal:Quintiles", "interordinal:20,40,60,80"),
        (range(9), "c=ordinal:3-quantiles", "ordinal:3,6"),
        (range(9), "c=bins:3-quantiles", "bins:3,6"),
        (range(10, 20), "c=bins:deciles", "bins:11,12,13,14,15,16,17,18,19"),
        ([5] * 20 + [6, 7, 8, 9], "c=ordinal:quartiles", "ordinal:6"),
        ([5] * 20 + [6, 7, 8, 9], "c=interordinal:quartiles", "interordinal:5,6"),
        ([3] * 20 + [1, 2], "c=interordinal:quartiles", "interordinal:1,2,3"),
    ],
)
def test_thresholds_from_quantiles(cells, scale, setting):
    context = column(*cells, scale=scale, as_="table", id_column="name")
    assert context == column(*cells, scale=f"c={setting},", as_="table", id_column="name")
    assert not context.notices


def test_a_lone_number_is_a_threshold_and_a_notice_says_so():
    context = column(*range(20), scale="c=interordinal:8")
    assert context.attributes == ("c<=8", "c>=8")
    assert "interordinal:8-quantiles" in context.notices[0]


@pytest.mark.parametrize(
    ("scale", "words"),
    [("ordinal:1-quantiles", "2 to 9,999"), ([], "numbers or dates"), (["S"], "ordinal:small")],
)
def test_edges_that_cannot_be_made(scale, words):
    with pytest.raises(InputError, match=words):
        column(2, 3, scale={"c": scale})
