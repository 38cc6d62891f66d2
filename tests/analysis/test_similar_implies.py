import random
import subprocess
import sys

import pytest
from analysis_contexts import large, rows_of, small

from fcagraph import Context, Counterexample, Similar
from fcagraph.errors import InputError, UnknownNameError

implies, similar = Context.implies, Context.similar


def names(members):
    return tuple(sorted(members))


def test_similar_objects_are_ranked_by_jaccard_index_and_name():
    for context in small(60) + large():
        rows = rows_of(context)
        for name, own in list(rows.items())[:5]:
            expected = [
                Similar(
                    other,
                    len(own & row) / len(own | row) if own else 1,
                    *map(names, (own & row, own - row, row - own)),
                )
                for other, row in rows.items()
                if other != name and (own & row or own == row)
            ]
            expected.sort(key=lambda entry: (-entry.similarity, entry.object))
            for limit in (None, 0, 1, 3):
                assert similar(context, name, limit=limit) == expected[:limit]


def test_counterexamples_have_the_premise_and_lack_some_of_the_conclusion():
    rng = random.Random(0)
    for context in (small(60) + large()) * 5:
        pool = context.attributes
        premise, conclusion = (
            set(rng.sample(pool, min(len(pool), rng.randrange(4)))) for _ in range(2)
        )
        extent = {name: row for name, row in sorted(rows_of(context).items()) if premise <= row}
        failing = [Counterexample(g, names(conclusion - row)) for g, row in extent.items()]
        failing = tuple(entry for entry in failing if entry.missing)
        for limit in (None, 0, 2):
            verdict = implies(context, premise, conclusion, limit=limit)
            assert (verdict.premise, verdict.conclusion) == (names(premise), names(conclusion))
            assert bool(verdict) is verdict.holds is (not failing)
            assert (verdict.support, verdict.counterexample_count) == (len(extent), len(failing))
            assert verdict.confidence == pytest.approx(1 - len(failing) / max(len(extent), 1))
            assert verdict.counterexamples == failing[:limit]


def test_bad_names_and_limits_are_refused():
    context = Context({"duck": ["flies", "swims"]})
    with pytest.raises(UnknownNameError, match="Did you mean 'duck'"):
        similar(context, "Duck")
    with pytest.raises(UnknownNameError, match="Did you mean 'swims'"):
        implies(context, "flies", "swim")
    with pytest.raises(InputError, match="limit"):
        similar(context, "duck", limit=-1)


def test_neither_imports_numba():
    imports = "import sys, fcagraph.analysis.similar, fcagraph.analysis.implies"
    script = f"{imports}; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
