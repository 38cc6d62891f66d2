"""Files of the kinds that people analyse, made up here and larger than those in cases/."""

import csv
import io
import json
import random
from itertools import combinations

import pytest
from test_tables import read

from fcagraph.errors import AmbiguousError, InputError

RANDOM = random.Random(7)
pick, between = RANDOM.choice, RANDOM.randint
GOODS = [
    f"{kind} {good}".strip()
    for kind in ("", "dried", "fresh")
    for good in ("figs", "oats", "rye", "kale", "nuts", "leeks", "plums", "beans", "corn", "peas")
]
PEOPLE = [a + b + c for a in "BDKLMNRST" for b in ("an", "el", "or", "im") for c in "aeiou"]
BASKETS = [RANDOM.sample(GOODS, between(1, 7)) for _ in range(150)]
NUMBERS = [sorted(GOODS.index(good) + 1 for good in basket) for basket in BASKETS]
CROSSES = sum(map(len, BASKETS))
BOUGHT = (150, 30, CROSSES)
EVENTS = [(n, good) for n, basket in enumerate(BASKETS) for good in basket]
SHUFFLED = RANDOM.sample(EVENTS, len(EVENTS))
ITEMS = [f"Item {n}" for n in range(1, 8)]


def text(rows, header=None, mark=",", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=mark, **dialect).writerows([header, *rows] if header else rows)
    return file.getvalue()


def joined(rows, mark=" "):
    return "".join(mark.join(map(str, row)) + "\n" for row in rows)


def padded(basket, blank=""):
    return [*basket, *[blank] * (7 - len(basket))]


def each(make):
    return [make(n, basket) for n, basket in enumerate(BASKETS)]


def day(n):
    return f"2031-03-{n % 28 + 1:02}"


def table(*columns, height=150):
    """Each column is a list to pick from, or a function of the row's number."""
    return [[it(n) if callable(it) else pick(it) for it in columns] for n in range(height)]


def fraction(_):
    return round(RANDOM.uniform(1, 9), 1)


def spread(low, high):
    return lambda _: between(low, high)


name, serial = PEOPLE.__getitem__, (1).__add__
COLOURS, SIZES, YES = ["red", "green", "blue"], ["small", "large"], ["yes", "no"]
PLAIN = table(COLOURS, SIZES, ["round", "flat"])
THREE = (150, 7, 450)
CODES = table([1, 2, 3], [1, 2, 3], [2, 3, 4], [1, 2, 3])
MATRIX = [[int(good in basket) for good in GOODS] for basket in BASKETS]
COUNTS = [[cell * between(1, 4) for cell in row] for row in MATRIX]
WEKA = "% made up\n@RELATION\tshop\n" + "".join(f"@ATTRIBUTE '{it}' {{0,1}}\n" for it in GOODS)
GROUPS = [it for it in COLOURS for _ in range(10)]
GRANTS = random.Random(1).sample([(who, good) for who in PEOPLE[:5] for good in GOODS[:10]], 30)

# Each file has the numbers of its objects, attributes and crosses. None stands for any number.
SURE = {
    "baskets.csv": (text(BASKETS), BOUGHT),
    "padded baskets.csv": (text(map(padded, BASKETS)), BOUGHT),
    "widest basket first.csv": (text(map(padded, sorted(BASKETS, key=len)[::-1])), BOUGHT),
    "shortest baskets first.csv": (text(sorted(BASKETS, key=len)), BOUGHT),
    "single items.csv": ("oats,\nfigs,rye\nkale,\nnuts,\n", (4, 5, 5)),
    "header of items.csv": (text(BASKETS, ["Items"]), BOUGHT),
    "sorted items.csv": (text(map(sorted, BASKETS)), BOUGHT),
    "items twice.csv": (text(it + it[:1] for it in BASKETS), BOUGHT),
    "pandas baskets.csv": (text(map(padded, BASKETS), range(7)), BOUGHT),
    "pandas index.csv": (text(each(lambda n, it: [n, *padded(it)]), ["", *range(7)]), BOUGHT),
    "counted.csv": (text(each(lambda _, it: [len(it), *padded(it)]), ["Item(s)", *ITEMS]), BOUGHT),
    "dated.csv": (
        text(each(lambda n, it: [n + 900, day(n), *padded(it)]), ["No", "On", *ITEMS]),
        BOUGHT,
    ),
    "date first.csv": (text(each(lambda n, it: [day(n), *it])), BOUGHT),
    "emptied column.csv": (
        text(each(lambda _, it: [it[0], "", *padded(it)[1:]]), [*ITEMS, "Item 8"]),
        BOUGHT,
    ),
    "R.csv": (text(each(lambda n, it: [n + 1, *padded(it, "NA")]), ["", *ITEMS]), BOUGHT),
    "named baskets.csv": (text(each(lambda n, it: [name(n), *it])), BOUGHT),
    "short header.csv": (text(each(lambda n, it: [f"T{n}", *it]), ["receipt", "goods"]), BOUGHT),
    "receipt and numbers.csv": (
        joined(([n, *it] for n, it in enumerate(NUMBERS, 1)), ", "),
        BOUGHT,
    ),
    "quoted.csv": (text([",".join(it)] for it in BASKETS), BOUGHT),
    "quoted with header.csv": (text(([", ".join(it)] for it in BASKETS), ["Products"]), BOUGHT),
    "arules.csv": (text(each(lambda n, it: [n, "{" + ",".join(it) + "}"]), ["", "items"]), BOUGHT),
    "python lists.csv": (text(each(lambda n, it: [f"r{n}", it]), ["recipe", "needs"]), BOUGHT),
    "forms.csv": (
        text(each(lambda n, it: [name(n), ", ".join(sorted(it))]), ["Who", "Likes"]),
        BOUGHT,
    ),
    "lists without a header.tsv": (
        joined(each(lambda n, it: [f"u{n}", ",".join(it)]), "\t"),
        BOUGHT,
    ),
    "movies.dat": (
        joined(
            each(lambda n, it: [n + 1, f"{name(n)}, The: Part ({1950 + n % 40})", "|".join(it)]),
            "::",
        ),
        BOUGHT,
    ),
    "movies.csv": (
        text(
            each(lambda n, it: [3 * n + 1, f"{name(n)} (1999)", "|".join(it)]),
            ["movieId", "title", "genres"],
        ),
        BOUGHT,
    ),
    "fimi.dat": (joined(NUMBERS), BOUGHT),
    "fimi from zero.dat": (
        joined([range(30), *([it - 1 for it in row] for row in NUMBERS)]),
        (151, 30, CROSSES + 30),
    ),
    "fimi with sizes.txt": ("150 30\n" + joined(NUMBERS), BOUGHT),
    "fimi with counts.txt": (joined([len(it), *it] for it in NUMBERS), BOUGHT),
    "fimi of one length.txt": (joined(table([1, 2], [3, 4], [5, 6, 7])), THREE),
    "spmf.txt": (
        "@CONVERTED_FROM_TEXT\n"
        + joined([f"@ITEM={n}={it}"] for n, it in enumerate(GOODS, 1))
        + joined(NUMBERS),
        BOUGHT,
    ),
    "utilities.txt": (
        joined(
            ([" ".join(map(str, it)), 9 * len(it), " ".join("9" * len(it))] for it in NUMBERS), ":"
        ),
        BOUGHT,
    ),
    "sequences.txt": (joined(([*it, -2] for it in NUMBERS), " -1 "), BOUGHT),
    "grants.rmp": (
        '# Made up, by "us", 2031\n#\n\n'
        + joined(([f"u{n}", *(f"p{it}" for it in row)] for n, row in enumerate(NUMBERS)), "\t"),
        BOUGHT,
    ),
    "pairs.txt": (joined((f"{n + 1:9}", f"{GOODS.index(it) + 1:9}") for n, it in SHUFFLED), BOUGHT),
    "pairs under sizes.txt": (
        "150\n30\n" + joined((n + 1, GOODS.index(it) + 1) for n, it in EVENTS),
        BOUGHT,
    ),
    "edges.txt": (
        "# A graph\n# From\tTo\n" + joined(((n, GOODS.index(it)) for n, it in EVENTS), "\t"),
        BOUGHT,
    ),
    "market.mtx": (
        f"%%MatrixMarket matrix coordinate pattern general\n% made up\n150 30 {CROSSES}\n"
        + joined((n + 1, GOODS.index(it) + 1) for n, it in EVENTS),
        BOUGHT,
    ),
    "worded pairs.txt": (joined((name(n), it.replace(" ", "_")) for n, it in SHUFFLED), BOUGHT),
    "pairs.csv": (text(((name(n), it) for n, it in SHUFFLED), ["pupil", "likes"]), BOUGHT),
    "pandas pairs.csv": (text(((name(n), it) for n, it in EVENTS), [0, 1]), BOUGHT),
    "two bars.txt": (joined([["who", "what"], *((name(n), it) for n, it in EVENTS)], "||"), BOUGHT),
    "matrix.txt": ("150\n30\n" + joined(MATRIX), BOUGHT),
    "numpy.txt": (joined([f"{it:.18e}" for it in row] for row in MATRIX), BOUGHT),
    "pandas matrix.csv": (text(MATRIX, range(30)), BOUGHT),
    "hash header.csv": (
        text(([n + 1, *row] for n, row in enumerate(MATRIX)), ["#", *GOODS]),
        BOUGHT,
    ),
    "write.table.txt": (
        text(
            ([name(n), *row] for n, row in enumerate(MATRIX)),
            GOODS,
            " ",
            quoting=csv.QUOTE_NONNUMERIC,
        ),
        BOUGHT,
    ),
    "limesurvey.csv": (
        text(([["Not selected", "Yes"][it] for it in row] for row in MATRIX), GOODS),
        BOUGHT,
    ),
    "dense.arff": (WEKA + "@DATA\n" + joined(MATRIX, ","), BOUGHT),
    "sparse.arff": (
        WEKA
        + "@data\n"
        + "".join("{" + ", ".join(f"{it - 1} 1" for it in row) + "}\n" for row in NUMBERS),
        BOUGHT,
    ),
    "booleans.json": (
        json.dumps(
            {
                "objects": PEOPLE[:150],
                "properties": GOODS,
                "context": [list(map(bool, it)) for it in MATRIX],
            }
        ),
        BOUGHT,
    ),
    "named crosses.csv": (
        text(([it * cell for it, cell in zip(GOODS, row, strict=True)] for row in MATRIX), GOODS),
        BOUGHT,
    ),
    "supermarket.csv": (text((["?t"[cell] for cell in row] for row in MATRIX), GOODS), BOUGHT),
    "unnamed.csv": (
        text(map(padded, BASKETS), ["Items", *(f"Unnamed: {n}" for n in range(1, 7))]),
        BOUGHT,
    ),
    "floats.csv": (
        text((padded([it[0], *map(float, it[1:])]) for it in NUMBERS), range(7)),
        BOUGHT,
    ),
    "colons.txt": (joined([f"u{n}:", *it] for n, it in enumerate(NUMBERS)), BOUGHT),
    "tildes.txt": (joined([["a", "b", "c"], *PLAIN], "~"), THREE),
    "questions.csv": (
        text([["Which colour?", "What size?", "Its shape?"], *PLAIN], ["Q1", "Q2", "Q3"]),
        THREE,
    ),
    "ids that repeat.data": (
        text([61000 + 9001 * min(n, 140), *row] for n, row in enumerate(PLAIN)),
        THREE,
    ),
    "trial.csv": (
        text(
            table(serial, lambda n: n // 75 + 1, spread(5, 90), [0, 1]), ["", "arm", "days", "ill"]
        ),
        (150, 7, None),
    ),
    "unanswered.csv": (
        text(table(serial, *[[*GOODS[:6], ""]] * 3), ["id", "Q1", "Q2", "Q3"]),
        (150, 18, None),
    ),
    "round pay.csv": (
        text(table(lambda _: 1000 * between(20, 90), GOODS[:12], SIZES), ["pay", "likes", "size"]),
        (150, 18, 450),
    ),
    "blank first.data": (
        text([["", *PLAIN[0]], *([pick(["", "late"]), *it] for it in PLAIN[1:])]),
        (150, 8, None),
    ),
    "plain.csv": (text(PLAIN, ["colour", "size", "shape"]), THREE),
    "sorted.csv": (text(sorted(PLAIN), ["colour", "size", "shape"]), THREE),
    "plain.data": (text(PLAIN), THREE),
    "words.data": (joined(PLAIN), THREE),
    "pandas table.csv": (text(PLAIN, range(3)), THREE),
    "id last.csv": (
        text(([*row, 1001 + n] for n, row in enumerate(PLAIN)), ["a", "b", "c", "pupil"]),
        THREE,
    ),
    "id and name.csv": (
        text(([n, name(n), *row] for n, row in enumerate(PLAIN)), ["no", "pupil", "a", "b", "c"]),
        THREE,
    ),
    "phones.csv": (
        text(
            ([name(n), between(2 * 10**9, 9 * 10**9), *row] for n, row in enumerate(PLAIN)),
            ["who", "phone", "a", "b", "c"],
        ),
        THREE,
    ),
    "orange.tab": (
        text(
            [["d", "discrete", "round flat"], ["", "", "class"], *PLAIN],
            ["colour", "size", "shape"],
            "\t",
        ),
        THREE,
    ),
    "orange without flags.tab": (
        text([["d", "d", "d"], ["", "", ""], *PLAIN], ["colour", "size", "shape"], "\t"),
        THREE,
    ),
    "monkey.csv": (text([["Response"] * 3, *PLAIN], ["Colour?", "Size?", "Shape?"]), THREE),
    "monkey choices.csv": (
        text(
            [["Cat", "Dog", "Response"], *table(["Cat", ""], ["Dog", ""], COLOURS)],
            ["Pets?", "", "Colour?"],
        ),
        (150, 5, None),
    ),
    "R with NA.csv": (
        text(table(serial, [*COLOURS, "NA"], SIZES), ["", "colour", "size"]),
        (150, 5, None),
    ),
    "codes.data": (joined(CODES), (150, 12, 600)),
    "monks.train": (joined(["", *row, f"data_{n}"] for n, row in enumerate(CODES)), (150, 12, 600)),
    "codes.csv": (text(CODES), (150, 12, 600)),
    "likert.csv": (
        text(([n + 1, *row] for n, row in enumerate(CODES)), ["id", "Q1", "Q2", "Q3", "Q4"]),
        (150, 12, 600),
    ),
    "iris.data": (
        text(table(fraction, fraction, fraction, lambda n: COLOURS[n // 50])) + "\n",
        (150, 15, 600),
    ),
    "cars.data": (
        "".join(
            f"{fraction(n)}   {pick([4, 6])}   {between(1600, 5000)}.  {pick([1, 2])}"
            f'\t"{name(n)} de luxe"\n'
            for n in range(150)
        ),
        (150, 12, 600),
    ),
    "adult.data": (
        joined(
            table(spread(17, 90), COLOURS, spread(12000, 900000), GOODS, ["<=50K", ">50K"]), ", "
        ),
        (150, 43, 750),
    ),
    "passengers.csv": (
        text(
            table(
                serial, [1, 2, 3], lambda n: f"{name(n)}, Mr. {pick(PEOPLE)}", SIZES, spread(1, 80)
            ),
            ["Id", "Class", "Name", "Size", "Age"],
        ),
        (150, 9, 450),
    ),
    "staff.csv": (
        text(
            table(lambda n: f"E{n:03}", COLOURS, spread(30000, 95000), day),
            ["no", "team", "pay", "since"],
        ),
        (150, 11, 450),
    ),
    "patients.csv": (
        text(
            table(spread(20, 80), SIZES, spread(100, 180), spread(150, 350), YES),
            ["age", "size", "pressure", "fat", "ill"],
        ),
        (150, 15, None),
    ),
    "customers.csv": (
        text(
            table(serial, SIZES, GOODS, spread(18, 70), COLOURS),
            ["id", "size", "likes", "age", "colour"],
        ),
        (150, 39, 600),
    ),
    "places.csv": (
        text(
            table(name, ["Ely, UK", "Rye, UK", "Aue, DE"], ["Yes, often", "Yes, seldom", "No"]),
            ["who", "home", "walks"],
        ),
        (150, 6, 300),
    ),
    "matches.csv": (
        text(
            ([day(n), *RANDOM.sample(COLOURS, 2), pick(SIZES)] for n in range(150)),
            ["day", "home", "away", "crowd"],
        ),
        (150, 12, 600),
    ),
    "years.csv": (
        text(table(name, spread(5, 900), spread(5, 900)), ["land", 2030, 2031]),
        (150, 8, 300),
    ),
    "design.csv": (
        text(
            (
                [a, b, c, pick(YES)]
                for a in COLOURS
                for b in SIZES
                for c in ("p", "q")
                for _ in "ab"
            ),
            ["a", "b", "c", "ok"],
        ),
        (24, 8, None),
    ),
    "bits.txt": (joined(MATRIX, ""), BOUGHT),
    "bits under sizes.csv": ("150\n30\n" + joined(MATRIX, ""), BOUGHT),
    "named marks.txt": (
        joined([name(n), "".join(".X"[it] for it in row)] for n, row in enumerate(MATRIX)),
        BOUGHT,
    ),
    "padded ids.txt": ("1 001\n2 010\n2 001\n3 011\n", (3, 3, 4)),
    "hundreds.txt": ("100\n101\n110\n100\n", (4, 3, 4)),
    "colon pairs.txt": (joined(((name(n), it) for n, it in EVENTS), ":"), BOUGHT),
    "colon table.csv": (joined([["a", "b", "c"], *PLAIN], ":"), THREE),
    "colons in items.txt": (joined([f"db{it}:read" for it in row] for row in NUMBERS), BOUGHT),
    "colons in pairs.txt": (
        joined((name(n), f"db{GOODS.index(it)}:read") for n, it in EVENTS),
        BOUGHT,
    ),
    "spaced lists.txt": (
        joined(each(lambda n, row: [f"{name(n)}:", *(it.replace(" ", "_") for it in row)])),
        BOUGHT,
    ),
    "orange.basket": (
        joined(each(lambda n, it: [it[0] + "=2" * (n % 2), *it[1:]]), ", "),
        BOUGHT,
    ),
    "titled baskets.csv": (
        text([["receipt", "goods"], *each(lambda n, it: [f"T{n}", *it])], ["Sales of March"]),
        BOUGHT,
    ),
    "baskets under units.csv": (
        text([["", *["(name)"] * 7], *each(lambda n, it: [n, *padded(it)])], ["No", *ITEMS]),
        BOUGHT,
    ),
    "pandas levels.csv": (
        text([["", *GROUPS], ["", *GOODS], *each(lambda n, _: [name(n), *MATRIX[n]])]),
        BOUGHT,
    ),
    "pandas levels and index.csv": (
        text(
            [
                ["hue", *GROUPS],
                ["good", *GOODS],
                ["who", *([""] * 30)],
                *each(lambda n, _: [name(n), *MATRIX[n]]),
            ]
        ),
        BOUGHT,
    ),
    "margins.csv": (
        text(
            [
                *each(lambda n, it: [name(n), *MATRIX[n], len(it)]),
                ["All", *map(sum, zip(*MATRIX, strict=True)), CROSSES],
            ],
            ["who", *GOODS, "All"],
        ),
        BOUGHT,
    ),
    "lists of one length.csv": (
        text(table(name, lambda n: ";".join(GOODS[n % 26 : n % 26 + 5])), ["who", "likes"]),
        (150, 30, 750),
    ),
    "lists of letters.txt": ("No\tHas\n1\tA C D\n2\tB C\n3\tA B C\n", (3, 4, 8)),
    "decimal commas.csv": ("1,5;2,5;a\n3,5;2,5;b\n1,5;0,5;a\n", (3, 6, 9)),
    "commas in names.tsv": (joined(each(lambda n, it: [f"{name(n)}, J.", *it]), "\t"), BOUGHT),
    "times.txt": ("12:30\n9:15\n13:30\n", (3, 3, 3)),
    "late quotes.txt": (text([*PLAIN, ["red", "very large", "flat"]], mark=" "), (151, 8, 453)),
    "worded sequences.txt": ("p -1 p q r -1 -2\nq s -1 -2\nr -1 p -1 -2\n", (3, 4, 7)),
    "remarks.arff": (
        "@relation r\n@attribute a {p,q} % p < 9\n@attribute b numeric % cm\n@data\np,2\np,3\n",
        (2, 3, 4),
    ),
    "ids by their header.csv": (
        text(([*row, 7 * (n % 30)] for n, row in enumerate(PLAIN)), ["a", "b", "c", "shopId"]),
        (150, 37, 600),
    ),
    "last ids with exponents.csv": (
        text(([*row, f"{n + 1:.2E}"] for n, row in enumerate(PLAIN)), ["a", "b", "c", "no"]),
        THREE,
    ),
    "sorted by a group.csv": (
        "team,role,age\n"
        + "".join(f"{COLOURS[n // 4]},{SIZES[n % 2]},{3 * n + 30}\n" for n in range(12)),
        (12, 17, 36),
    ),
    "named crosses with ids.csv": (
        text(
            each(lambda n, row: [n + 1, *(it if it in row else "Not selected" for it in GOODS)]),
            ["id", *GOODS],
        ),
        BOUGHT,
    ),
    "monkey ending in choices.csv": (
        text(
            [["", *GOODS], *each(lambda n, row: [n + 1, *(it * (it in row) for it in GOODS)])],
            ["Respondent", "What did you buy?", *[""] * 29],
        ),
        BOUGHT,
    ),
    "labels under codes.csv": (
        text(
            [
                ["Reply", "Start", "End", "Status", "Finished", "Colour", "Size", "Shape"],
                *([f"R_{name(n)}", day(0), day(1), 0, 1, *row] for n, row in enumerate(PLAIN)),
            ],
            [f"V{n}" for n in range(1, 9)],
        ),
        (150, 11, 900),
    ),
    "dated title.csv": (
        text([["", *GOODS], *each(lambda n, _: [name(n), *MATRIX[n]])], ["Printed", day(0)]),
        BOUGHT,
    ),
    "rising edges.txt": (joined(combinations(range(1, 9), 2)), (7, 7, 28)),
    "lists of numbers.csv": (
        text(
            each(lambda n, _: [n, ",".join(str(37 * it) for it in NUMBERS[n])]), ["order", "items"]
        ),
        BOUGHT,
    ),
    "lakhs.csv": ('who,pay\nal,"1,20,000"\nbo,"95,000"\ncy,"1,20,000"\n', (3, 2, 3)),
    "three items each.csv": (text(combinations(GOODS[:7], 3), ITEMS[:3]), (35, 7, 105)),
    "few counts.csv": ("N,Item 1,Item 2,Item 3\n2,figs,rye,\n3,oats,tea,figs\n", (2, 4, 5)),
    "grades.csv": ("who,grade\nal,very good\nbo,good\ncy,bad\ndi,very bad\n", (4, 4, 4)),
}
DOUBTFUL = {
    "ratings by id.csv": (
        text(
            ((n // 8 + 1, 17 * n % 58 + 1, n % 5 + 1) for n in range(60)),
            ["reader_id", "book_id", "stars"],
        ),
        (8, 58, 60),
    ),
    "tags of things.csv": (
        text(((n // 30 + 2, 7 * n + 1, it) for n, it in EVENTS), ["userId", "songId", "tag"]),
        BOUGHT,
    ),
    "words after an id.csv": (
        joined(
            (
                [f"d{n}", " ".join(it).replace("d ", "d-").replace("h ", "h-")]
                for n, it in enumerate(BASKETS)
            ),
            ",",
        ),
        BOUGHT,
    ),
    "few lists of words.csv": (
        "doc,tags\nd1,rye figs\nd2,figs oats rye\nd3,oats rye\nd4,figs oats\n",
        (4, 3, 9),
    ),
    "T and F.csv": (text((["FT"[it] for it in row] for row in MATRIX), GOODS), BOUGHT),
    "t and f by name.csv": ("user,read,edit,own\nal,t,f,f\nbo,t,t,f\ncy,f,t,\n", (3, 3, 4)),
    "one quantity of two.csv": (
        text([*MATRIX, [2] + [0] * 29], GOODS),
        (151, 30, CROSSES + 1),
    ),
    "few users.csv": (
        text(((*it, n % 3 + 1) for n, it in enumerate(GRANTS)), ["who", "good", "count"]),
        (5, 9, 30),
    ),
    "one column of items.csv": ("tea\nrye\nfigs\nrye\nfigs\nrye\n", (6, 3, 6)),
    "one column of a property.csv": ("colour\nred\nNavy blue\nred\n", (3, 2, 3)),
    "one column of phrases.csv": ("red wine\nrye bread\nred wine\n", (3, 2, 3)),
    "one column of phrases.txt": ("red wine\nrye\ngreen tea\nrye\nred wine\n", (5, 3, 5)),
    "commas or semicolons.csv": ("al,p;q;r\nbo,q;r;s\ncy,s;p;q\n", (3, 4, 9)),
    "two users.csv": ("u1,p1,3\nu2,p1,5\nu1,p2,5\nu2,p3,4\nu1,p4,4\nu1,p3,3\n", (2, 4, 6)),
    "first basket or header.csv": ("tea,rye,jam\nfigs,kale,\noats,,\nnuts,peas,\n", (4, 8, 8)),
    "three grants.csv": ("user,app,may\nal,db,read\nal,web,edit\nbo,db,read\n", (2, 2, 3)),
    "bought again.csv": ("pupil,took,n\n" + "al,tea,1\nbo,rye,2\nal,rye,1\n" * 3, (2, 2, 3)),
    "ids with exponents.csv": (
        text(((f"{n + 1:.2E}", it, n % 3 + 1) for n, it in EVENTS), ["No", "Ware", "Menge"]),
        BOUGHT,
    ),
    "title under header.csv": (
        text([["Sales of March"], *map(padded, BASKETS)], ITEMS),
        BOUGHT,
    ),
    "colons or commas.txt": ("al:Ely,UK:3\nbo:Rye,UK:4\ncy:Aue,DE:3\n", (3, 5, 6)),
    "till.csv": (
        text(
            ((day(n), 5000 + n, it, between(1, 3)) for n, it in EVENTS),
            ["Day", "Bill", "Good", "Count"],
        ),
        BOUGHT,
    ),
    "members.csv": (
        text(
            ((1000 + 7 * n, day(between(0, 27)), it) for n, it in SHUFFLED),
            ["Member", "Date", "Good"],
        ),
        BOUGHT,
    ),
    "visits.csv": (
        text(((f"c{n // 3}", day(n % 3), it) for n, it in SHUFFLED), ["Card", "Date", "Good"]),
        BOUGHT,
    ),
    "retail.csv": (
        text(
            (
                (
                    536000 + n,
                    f"{20000 + GOODS.index(it)}A",
                    it,
                    between(1, 9),
                    day(n),
                    fraction(n),
                    12000 + n // 2,
                    "UK",
                )
                for n, it in EVENTS
            ),
            ["Invoice", "Code", "Text", "Count", "Date", "Price", "Customer", "Land"],
        ),
        BOUGHT,
    ),
    "indexed log.csv": (
        text(((k, name(n), it) for k, (n, it) in enumerate(SHUFFLED)), ["", "who", "what"]),
        BOUGHT,
    ),
    "events.csv": (
        text(
            (
                (f"ev-{k}", f"{name(n)}@example.org", it, day(k))
                for k, (n, it) in enumerate(SHUFFLED)
            ),
            ["event", "who", "what", "when"],
        ),
        BOUGHT,
    ),
    "u.data": (
        joined(
            (
                (n + 1, GOODS.index(it) + 1, between(1, 5), between(88 * 10**7, 89 * 10**7))
                for n, it in SHUFFLED
            ),
            "\t",
        ),
        BOUGHT,
    ),
    "ratings.dat": (
        joined(
            (
                (n + 1, 7 * GOODS.index(it), between(1, 5), between(97 * 10**7, 98 * 10**7))
                for n, it in EVENTS
            ),
            "::",
        ),
        BOUGHT,
    ),
    "triples.txt": (
        joined((n + 1, GOODS.index(it) + 1, between(1, 5)) for n, it in EVENTS),
        BOUGHT,
    ),
    "ones.txt": (joined((n + 1, GOODS.index(it) + 1, 1) for n, it in EVENTS), BOUGHT),
    "rights.csv": (
        text(
            (
                (
                    name(n),
                    COLOURS[n % 3],
                    GOODS[GOODS.index(it) % 10],
                    ["read", "edit", "own"][GOODS.index(it) // 10],
                )
                for n, it in SHUFFLED
            ),
            ["who", "team", "app", "right"],
        ),
        BOUGHT,
    ),
    "quantities.csv": (
        text(([f"o{n}", *row] for n, row in enumerate(COUNTS)), ["order", *GOODS]),
        BOUGHT,
    ),
    "pivot.csv": (
        text(
            ([n, *(float(it) or "" for it in row)] for n, row in enumerate(COUNTS)),
            ["order", *GOODS],
        ),
        BOUGHT,
    ),
    "header of one word.csv": (text(BASKETS, ["bought"]), BOUGHT),
    "class first.csv": (
        text(each(lambda n, it: [COLOURS[n % 3], *padded(it)]), ["Kind", *ITEMS]),
        BOUGHT,
    ),
    "postcodes.csv": (
        text(
            (
                [name(n), {9: "n.a.", 70: "1234-5"}.get(n, between(10000, 99999)), *row]
                for n, row in enumerate(PLAIN)
            ),
            ["who", "post", "a", "b", "c"],
        ),
        THREE,
    ),
    "total last.csv": (
        text(each(lambda n, it: [n, *padded(it), n / 4]), ["id", *ITEMS, "Sum"]),
        BOUGHT,
    ),
    "tags.csv": (
        text(
            each(lambda n, it: [name(n), " ".join(it).replace("d ", "d-").replace("h ", "h-")]),
            ["doc", "tags"],
        ),
        BOUGHT,
    ),
    "bundles.csv": (
        text(table(name, ["read, list", "read, list, edit", "pay, refund"]), ["who", "may"]),
        (150, 5, None),
    ),
    "two properties.csv": (text((row[:2] for row in PLAIN), ["colour", "size"]), (150, 5, 300)),
}


def counts(context):
    return len(context.objects), len(context.attributes), context.incidences


def fits(found, expected):
    return all(it in (None, number) for it, number in zip(expected, found, strict=True))


def check_replay(data, file, context):
    again = read(data, file, like=context.reading)
    assert again == context and again.reading == context.reading


@pytest.mark.parametrize("file", SURE)
def test_read_without_a_question(file):
    data, expected = SURE[file]
    context = read(data, file)
    assert fits(counts(context), expected), (counts(context), context.description)
    check_replay(data, file, context)


@pytest.mark.parametrize("file", DOUBTFUL)
def test_asked_with_the_right_reading_among_the_candidates(file):
    data, expected = DOUBTFUL[file]
    with pytest.raises(AmbiguousError) as asked:
        read(data, file)
    found = [(it.objects, it.attributes, it.incidences) for it in asked.value.candidates]
    assert any(fits(it, expected) for it in found), str(asked.value)
    for candidate, promised in zip(asked.value.candidates, found, strict=True):
        context = read(data, file, **candidate.keywords)
        assert counts(context) == promised
        check_replay(data, file, context)


def test_questions_that_end_in_choices_stay_in_the_names():
    context = read(SURE["monkey ending in choices.csv"][0])
    assert all(name.startswith("What did you buy?: ") for name in context.attributes)


def test_the_counts_of_few_baskets_are_not_their_names():
    assert read(SURE["few counts.csv"][0]).objects == ("1", "2")


def test_a_printed_frame_whose_cells_hold_spaces_is_refused():
    lines = [f"{name(n):>8}  {it:>12}  {pick(COLOURS):>6}" for n, it in EVENTS]
    with pytest.raises(InputError, match="but the table has"):
        read("\n".join(["     who          good  colour", *lines]), "print.txt")


@pytest.mark.parametrize("height", [10, 25, 80])
def test_ordinary_files_are_not_questioned(height):
    rng = random.Random(height)
    values = {
        **{"colour": COLOURS, "size": SIZES, "ok": YES, "town": PEOPLE[:12], "note": ["", "late"]},
        **{"age": range(18, 80), "kids": range(5), "band": ["A1", "A2", "B1"], "w": [0.5, 2.5]},
    }
    for _ in range(10):
        names = rng.sample(sorted(values), rng.randint(3, 6))
        rows = [[rng.choice(values[it]) for it in names] for _ in range(height)]
        baskets = [rng.sample(GOODS[:10], rng.randint(1, 5)) for _ in range(height)]
        assert len(read(text(rows, names)).objects) == height
        assert read(text(map(padded, baskets))).incidences == sum(map(len, baskets))
