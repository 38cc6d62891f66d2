"""Time reading beside building the lattice, and beside the standard library's bare parsing.

    python benchmarks/reading.py

The baseline only splits the text into cells. The second table shows that time grows linearly.
"""

import csv
import io
import logging
from functools import partial

from common import DATA, best, print_table

from fcagraph import Context, Lattice


def split_cells(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def tables():
    for name in ("zoo", "votes", "nursery", "groceries", "mushroom"):
        path = DATA / f"{name}.csv"
        reading = best(partial(Context.read, path))
        building = best(partial(Lattice.build, Context.read(path)))
        splitting = best(partial(split_cells, path))
        yield path.name, 1000 * reading, reading / building, reading / splitting


def repeats():
    for name, header in (("retail.dat", False), ("mushroom.csv", True)):
        lines = (DATA / name).read_bytes().splitlines(keepends=True)
        times = []
        for copies in (1, 10):
            data = b"".join(lines[:header] + lines[header:] * copies)
            times.append(best(lambda data=data: Context.read(io.BytesIO(data)), 3))
        yield name, *times, times[1] / times[0]


def main():
    logging.disable()
    print_table(("file", "read, ms", "read / build", "read / csv.reader"), tables())
    print_table(("file", "read, s", "ten times the rows, s", "ratio"), repeats())


if __name__ == "__main__":
    main()
