"""The implications of random contexts, against the definition."""

from analysis_contexts import large, rows_of, shuffled, small

from fcagraph import Context, Implication

implications = Context.implications


def naive_basis(context):
    """By the definition, smallest sets first: a pseudo-intent is not closed, and holds the closure
    of each pseudo-intent inside it. A set that lacks such a closure gives way to their union."""
    rows, everything = rows_of(context).values(), frozenset(context.attributes)
    levels = [set() for _ in range(len(everything) + 1)]
    levels[0].add(frozenset())
    basis = []
    for level in levels:
        for premise in level:
            grown = premise.union(*(closed for inner, closed, _ in basis if inner < premise))
            if grown == premise:
                extent = [row for row in rows if premise <= row]
                grown = everything.intersection(*extent)
                if grown != premise:
                    basis.append((premise, grown, len(extent)))
            for larger in (
                [grown] if grown != premise else [premise | {m} for m in everything - premise]
            ):
                levels[len(larger)].add(larger)
    found = [Implication(tuple(sorted(p)), tuple(sorted(c - p)), n) for p, c, n in basis]
    return sorted(found, key=lambda rule: (-rule.support, len(rule.premise), rule.premise))


def test_the_basis_and_its_parts_match_the_definition():
    for context in small(400) + large():
        whole = naive_basis(context)
        assert implications(context) == whole == implications(shuffled(context))
        for support, size in [(1, None), (2, 3), (5, None), (0, 0), (0, 1), (0, 2), (0, 12)]:
            part = [r for r in whole if r.support >= support]
            part = [r for r in part if size is None or len(r.premise) <= size]
            assert implications(context, min_support=support, max_premise=size) == part
