"""Damaged files, under any options: a context or one of our own errors, and nothing else."""

import json
import os
import random
from contextlib import suppress

import pytest
from test_files import FORMS
from test_tables import LOG, PETS, SAVED, read

from fcagraph import FcaGraphError
from fcagraph.context.settings import Settings
from fcagraph.formats.documents import make_document

ROUNDS = int(os.environ.get("FCAGRAPH_FUZZ_ROUNDS", 500))
NUMBERS = "name;c;d\n" + "".join(f"r{n};{n},5;{n + 1}.01.2024\n" for n in range(25))
BACKUP = json.dumps(
    make_document(read(NUMBERS)._table, read(NUMBERS)._dataset.provenance, Settings(1, order=["a"]))
)
OWN = '"objects \\ attributes","a","b"\n"x",X,\n"y",,X\n'
SEEDS = [
    text if isinstance(text, bytes) else text.encode()
    for text in (
        *FORMS.values(),
        *SAVED.values(),
        LOG,
        PETS,
        NUMBERS,
        BACKUP,
        OWN,
        "1 2\n\n3\n",
        "a,b\nb\n",
        "@relation r\n@attribute a {p,q}\n@attribute b real\n@data\np,1\n{0 q,1 2}\n",
        "# Rights\nu1\tp1\tp2\nu2\tp2\nu3\tp3\tp1\tp2\n",
        "id,Item1,Item2,Item3\n1,a,b,\n2,b,,\n3,c,a,b\n",
        "1::a|b\n2::b\n3::c|a\n",
    )
]
PIECES = [
    piece.encode()
    for piece in [*",;\t|\"'\n\r \0X.01-:=[]{}<>?²٣é", "", "\n\n", "1e99", "null", "9" * 30]
]
OPTIONS = {
    "as_": ["table", "cross", "pairs", "baskets", "fimi", "cxt", "cex", "slf", "oal", "json"],
    "id_column": ["1", "2", "none"],
    "header": [True, False],
    "header_rows": [0, 2, 9],
    "skip": [0, 1, 99],
    "quote": ["none", "'"],
    "columns": ["1", "2,3"],
    "drop": ["1", "2"],
    "delimiter": [" ", ",", "'", "\\", "::"],
    "object": ["1", "1,2"],
    "attribute": ["2", "2,3"],
    "split": [";", "*", "2", ""],
    "scale": [
        "*=ordinal",
        "2=bins",
        "3=interordinal",
        "2=ordinal:X,a",
        "*=nominal",
        "*=nonzero",
        "2=bins:1,2",
    ],
    "negate": [True],
    "missing": ["X", "1"],
    "decimal": [",", "."],
    "date_format": ["%d.%m.%Y", "%"],
}


def damaged(data, rng):
    for _ in range(rng.randrange(5)):
        start = rng.randrange(len(data) + 1)
        stop = start + rng.choice([0, 0, 1, 1, 5, 30, 10_000])
        piece = rng.choice(
            [rng.choice(PIECES), rng.choice(PIECES), data[start:stop] * 2, rng.randbytes(1)]
        )
        data = data[:start] + piece + data[stop:]
    return data


@pytest.mark.parametrize("seed", range(4))
def test_only_our_own_errors(seed):
    rng, like, successes = random.Random(seed), {}, 0
    for _ in range(ROUNDS):
        original = rng.choice(SEEDS)
        for _ in range(2):
            names = rng.sample(sorted(OPTIONS), rng.choice([0, 0, 1, 2]))
            options = {name: rng.choice(OPTIONS[name]) for name in names}
            options["like"] = like if rng.random() < 0.4 else {}
            with suppress(FcaGraphError):
                name = rng.choice(["a", "a.csv", "a.dat"])
                like = read(damaged(original, rng), name, **options).reading
                successes += 1
    assert successes > ROUNDS / 4
