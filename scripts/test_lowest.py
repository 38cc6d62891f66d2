"""Run the tests on the lowest version of each library that pyproject.toml allows. It needs uv.

    python scripts/test_lowest.py
    python scripts/test_lowest.py --keep ../lowest tests/cli

The libraries that those need in turn are at their newest, as pip would leave them.
Other arguments go to pytest.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def install(uv: str, environment: Path) -> Path:
    """Make the environment anew on the oldest Python that is allowed, and return its Python."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    oldest = project["requires-python"].removeprefix(">=")
    subprocess.run([uv, "venv", "--clear", "--python", oldest, environment], check=True)
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    lowest = ["--resolution", "lowest-direct", "--editable", ".[test]"]
    subprocess.run([uv, "pip", "install", "--python", python, *lowest], cwd=ROOT, check=True)
    return python


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to keep the environment")
    chosen, arguments = parser.parse_known_args()
    uv = shutil.which("uv") or sys.exit("This needs uv. Run pip install uv.")
    with tempfile.TemporaryDirectory() as temporary:
        folder = (chosen.keep or Path(temporary)).resolve()
        python = install(uv, folder / "lowest-environment")
        # An older Numba would otherwise replace the checkout's machine code with its own.
        variables = os.environ | {"NUMBA_CACHE_DIR": str(folder / "numba")}
        tests = subprocess.run([python, "-m", "pytest", *arguments], cwd=ROOT, env=variables)
    sys.exit(tests.returncode)


if __name__ == "__main__":
    main()
