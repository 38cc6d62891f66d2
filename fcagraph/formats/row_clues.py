"""What the rows of a grid show: whether they are lists or have columns, and if one is a header."""

from collections.abc import Sequence

import numpy as np

from fcagraph.formats.clues import Choice, Clue
from fcagraph.formats.outline import are_words, usual_width
from fcagraph.formats.sample import Sample, common_form, form

# Which shape the columns have is for the clues of column_clues.py to say.
_COLUMNS: list[Choice] = [{}]
_YES: list[Choice] = [{"header": True}]
_NO: list[Choice] = [{"header": False}]


def _lists(it: Sample) -> list[Choice]:
    return [{"as_": "fimi" if it.body.spaced else "baskets"}]


def _either(it: Sample) -> list[Choice]:
    return [*_lists(it), {"as_": "pairs" if it.width == 2 else "table"}]


def _end_early(it: Sample) -> bool:
    lists = it.like_lists_of_words or it.staggered
    return lists and it.full < 0.5 and len(it.first) == it.width > 3


def _mostly_even(it: Sample) -> bool:
    return it.regular >= 0.8 and len(it.body) > 4 and usual_width(it.body) > 1


NUMBERED_COLUMNS: list[Clue[Sample]] = [
    Clue(
        "the rows fill numbered columns from the left",
        "id,Item1,Item2,Item3/1,a,b,/2,b,,/3,c,a,b",
        lambda it: it.series is not None and it.padded and it.tidy > 0.5 and it.wanders,
        lambda it: _lists(it) if it.width == len(it.first) and it.tidy > 0.8 else _either(it),
    ),
    Clue(
        "numbered columns that are all full may be ranks",
        "id,pick1,pick2,pick3/1,a,b,c/2,b,c,d/3,c,a,b",
        lambda it: it.series is not None and it.like_lists_of_words,
        _either,
    ),
]
LISTS_OR_COLUMNS: list[Clue[Sample]] = [
    Clue(
        "one cell in each row holds a list",
        '"a,b"/"b,c,a"/"c"/"a,c"',
        lambda it: it.listed_in_one_cell,
        lambda it: [{"as_": "baskets", "split": [it.listed_in_one_cell]}],
    ),
    Clue("each row is a word", "7/9/7", lambda it: it.width == 1 and it.body.spaced, _lists),
    Clue("there is one column", '"hue"/"navy blue"/"red"', lambda it: it.width == 1, _COLUMNS),
    Clue("marks make a cross table", ",a,b/g,X,/h,,X", lambda it: it.marked, _COLUMNS),
    Clue("fractions are measures", "1.5 2.5/2.5 1.5", lambda it: it.measured, _COLUMNS),
    Clue(
        "words that line up were printed as a table",
        "n  label/1  tin cup/2  big oak tray",
        lambda it: it.body.aligned,
        _COLUMNS,
    ),
    *NUMBERED_COLUMNS,
    Clue(
        "a header stands over rows that end early and whose words wander",
        "who,first,then,last/a,p,q,/b,q,,/c,r,p,/d,p,r,q",
        lambda it: it.headed and _end_early(it),
        lambda it: _lists(it) if it.ragged else [{"as_": "table"}, _lists(it)[0] | _YES[0]],
    ),
    Clue(
        "many padded rows are a single word, and the first is no header",
        "milk,/bread,/milk,eggs/tea,",
        lambda it: it.often_single and (len(it.first) < it.width or not it.headed),
        lambda it: _lists(it) if it.wanders else _either(it),
    ),
    Clue(
        "a header stands over rows of its width",
        "name,home,away/a,red,blue/b,blue,red/c,red,blue",
        lambda it: it.headed and it.fits_rows,
        _COLUMNS,
    ),
    Clue(
        "a few rows of another length are damage",
        "1,a,p/2,a,q/3,b,p/4,b/5,a,p/6,b,q",
        lambda it: it.ragged and _mostly_even(it) and not (it.like_lists or it.ascending),
        _COLUMNS,
    ),
    Clue(
        "the rows differ in length",
        "a,b/b/c,a,b",
        lambda it: it.ragged and (it.tidy >= 0.5 or (it.wanders and all(map(all, it.rows)))),
        _lists,
    ),
    Clue(
        "the rows are padded",
        "a,b,/b,c,/c,a,b",
        lambda it: it.padded and it.tidy > 0.7 and (it.wanders or it.staggered),
        _lists,
    ),
    Clue(
        "two rising numbers may be two items",
        "1 2/2 3/1 3",
        lambda it: it.width == 2 and it.body.spaced and it.ascending and it.wanders,
        _either,
    ),
    Clue("there are two columns", "4 1/1 1/4 2", lambda it: it.width == 2, _COLUMNS),
    Clue(
        "rising numbers are FIMI's items, unless they are large and keep their columns",
        "1 3 5/2 3 6/1 4 5",
        lambda it: it.body.spaced and it.ascending,
        lambda it: (
            _lists(it) if it.wanders or int(it.first[-1][:9]) < 50 * it.width else _either(it)
        ),
    ),
    Clue(
        "words wander and never come twice",
        "a,b,c/b,c,d/d,a,b",
        lambda it: it.like_lists and are_words([cell for row in it.rows for cell in row[1:]]),
        _lists,
    ),
    Clue(
        "numbers wander and never come twice",
        "5 1 3/3 2 5/1 5 2",
        lambda it: it.body.spaced and it.tidy == 1 and it.wanders,
        _either,
    ),
]
HEADER_OF_COLUMNS: list[Clue[Sample]] = [
    Clue(
        "it is one cell short",
        "a,b/g,1,0/h,0,1",
        lambda it: len(it.body) and (it.body.lengths == it.first_length + 1).all(),
        _YES,
    ),
    Clue(
        "its corner is blank",
        ",0,1/g,1,0",
        lambda it: not it.first[0] and it.starts_with_names,
        _YES,
    ),
    Clue(
        "its columns repeat it or are blank, and no other cell of it is like data",
        "id,a,b,c/1,a,,c/2,,b,/3,a,b,",
        lambda it: it.echoes >= max(2, it.votes["data"]),
        lambda it: _YES if it.votes["header"] or it.echoes == len(it.first[:30]) else _YES + _NO,
    ),
    Clue("it counts columns or years", "at,2019,2020/a,7,9", lambda it: it.steps_evenly, _YES),
    Clue(
        "it is like the rest", "g,1,0/h,0,1", lambda it: it.votes["data"] > it.votes["header"], _NO
    ),
    Clue(
        "it is as much like the rest as not, which is enough for a pair",
        "cy,red,big/al,red,small/bo,red,tiny/al,red,wee/bo,red,vast",
        lambda it: it.votes["data"] == it.votes["header"] > 0,
        lambda it: _NO if it.width == 2 and it.votes["data"] == 1 else _YES + _NO,
    ),
    Clue("nothing speaks against it", "name,size/g,big/h,small", lambda it: True, _YES),
]
HEADER_OF_LISTS: list[Clue[Sample]] = [
    Clue("it numbers the columns", "0,1,2/a,b,/b,,/c,a,b", lambda it: it.series is not None, _YES),
    Clue("its corner is blank", ",goods/1,a,b/2,b/3,c,a,b", lambda it: not it.first[0], _YES),
    Clue(
        "its items recur",
        "a,b/b/c,a,b",
        lambda it: any(it.uses.values()) or it.starts_alike or it.width == 1,
        _NO,
    ),
    Clue(
        "it stands over ids or numbers",
        "user,rights/u1,a,b/u2,b/u3,c,a,b",
        lambda it: len(it.body) > 1 and common_form(it.column(0)) and not form(it.first[0]),
        _YES,
    ),
    Clue(
        "it alone shares no item",
        "goods/a,b/b/c,a,b/a/b,c/a,c",
        lambda it: len(it.body) > 5 and 2 * len(it.body.values) < np.count_nonzero(it.body.cells),
        _YES + _NO,
    ),
    Clue("lists seldom have a header", "tea/a,b/b,c,a", lambda it: True, _NO),
]


def leading_columns(it: Sample, names: Sequence[str]) -> list[Choice]:
    """What stands beside the items of baskets: a name, or a date or a count to leave out."""
    body, named = it.body, dict[str, str]()
    drop = list(names[it.width :] if it.series else ())
    everywhere = np.bincount(body.cells, minlength=len(body.values))
    for place, name in enumerate(names[: min(4, it.width - 1)]):
        codes, kind = body.column(place), common_form(it.column(place))
        here = np.bincount(codes, minlength=len(body.values))
        # The header may say that this is no item. Or its values never come among the items.
        declared = place < (it.series or range(0)).start or (place == 0 and it.first[:1] == [""])
        apart = (everywhere[codes] == here[codes]).all()
        declared = declared and (apart or kind == "number")
        evident = declared or (apart and kind not in ("", it.item_form) and len(body) > 1)
        unique = here.max() == 1 and not named and kind != "moment"
        # First items may all differ by chance, if items seldom recur or if they are sorted numbers.
        others = (everywhere - here)[1:]
        odd = apart and (len(body) >= 20 or 2 * np.count_nonzero(others) <= others.sum() + 2)
        if it.counts_items(place):
            drop.append(name)
        elif unique and (evident or it.counts_rows(place) or odd):
            if not evident and len(body) < 8:
                doubt = len(body) > 2 and (kind != "number" or it.counts_rows(place))
                return [{"id_column": name}, {"id_column": "none"}] if doubt else [{}]
            named = {"id_column": name}
        elif evident and kind in ("number", "moment"):
            drop.append(name)
        elif declared or (odd and kind != "number" and np.count_nonzero(here) > 4 and it.full < 1):
            # These may be names that repeat, or a property of the baskets, or items after all.
            items: Choice = {"id_column": "none", **named, "drop": drop}
            names_too = [] if named else [items | {"id_column": name}]
            return [*names_too, items | {"drop": [*drop, name]}, items]
        else:
            break
    return [{**named, "drop": drop}]
