"""Where the tests find their files."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
ANIMALS = ROOT / "examples/animals.csv"
# Third-party data, which is not part of the project. Tests that need it skip if it is absent.
DATA = ROOT.parent / "shared/data"
BENCH = DATA / "bench"
