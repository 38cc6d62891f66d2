from analysis_contexts import columns_of, large, rows_of, shuffled, small

from fcagraph import Context

redundant = Context.redundant


def check(found, rows, everything):
    expected = {}
    for name, row in sorted(rows.items()):
        if any(other < name and rows[other] == row for other in rows):
            expected[name] = "duplicate"
        elif everything.intersection(*(other for other in rows.values() if other > row)) == row:
            expected[name] = "reducible"
    assert [(entry.name, entry.reason) for entry in found] == list(expected.items())
    for entry in found:
        assert everything.intersection(*map(rows.get, entry.follows_from)) == rows[entry.name]
        assert list(entry.follows_from) == sorted(set(entry.follows_from))
        if entry.reason == "duplicate":
            assert entry.follows_from == (min(n for n in rows if rows[n] == rows[entry.name]),)
        else:
            assert not expected.keys() & entry.follows_from


def test_redundant_rows_and_columns_match_the_definition():
    for context in small(300) + large():
        found = redundant(context)
        check(found.objects, rows_of(context), frozenset(context.attributes))
        check(found.attributes, columns_of(context), frozenset(context.objects))
        assert redundant(shuffled(context)) == found
