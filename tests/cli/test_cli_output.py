"""What goes into a command and what comes out is the same on every system, and loses nothing."""

import csv
import io
import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
import typer.core
from paths import ANIMALS

# Each is printed as it is written here, so Cypher reads it back as the same value.
VALUES = [
    ("duration", "P1M2DT3.000000004S"),
    ("duration", "P-1Y-2M3DT-1M-1.5S"),
    ("date", "0001-02-03"),
    ("localtime", "12:00:00.000000001"),
    ("time", "12:00:00.000000001-03:30"),
    ("localdatetime", "0987-01-01T00:00:00.123456789"),
    ("datetime", "2024-01-01T00:00:00.000000000+00:00"),
    ("datetime", "2024-01-01T00:00:00.000000000-03:30"),
    ("datetime", "2024-01-01T00:00:00.000000000-03:30[America/St_Johns]"),
    ("datetime", "2024-10-27T02:30:00.123456789+02:00[Europe/Berlin]"),
    ("datetime", "2024-10-27T02:30:00.123456789+01:00[Europe/Berlin]"),
    ("datetime", "2050-07-01T00:00:00.000000000+02:00[Europe/Berlin]"),
    ("point", {"srid": 7203, "x": 1.0, "y": 2.5}),
    ("point", {"srid": 4979, "x": 13.4, "y": 52.5, "z": 34.0}),
]


def csv_rows(text):
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.mark.parametrize(("kind", "value"), VALUES, ids=str)
def test_a_value_prints_whole_in_every_form_and_at_any_depth(cli, kind, value, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    query = f"WITH {kind}($v) AS v RETURN v, [[v], {{key: v}}] AS nested"
    run = ("cypher", query, "--param", f"v={json.dumps(value)}")
    nested = [[value], {"key": value}]
    cells = [value if isinstance(value, str) else json.dumps(value), json.dumps(nested)]
    assert json.loads(cli(*run, "--json").out) == [{"v": value, "nested": nested}]
    assert csv_rows(cli(*run, "--csv").out)[1] == cells
    assert cli(*run).out.splitlines()[1].split("  ") == cells


def test_values_in_nodes_relationships_and_paths(cli, graph, name):
    create = """CREATE (:Note {test: $name, raw: $raw})
        <-[:CITES {after: [duration('P1D')]}]-(:Note {test: $name})"""
    first, second = {"test": name, "raw": "00ff"}, {"test": name}
    try:
        graph(create, name=name, raw=b"\x00\xff")
        query = "MATCH p = (a:Note {test: $name})<-[r]-() RETURN a, a.raw AS raw, r, p"
        printed = cli("cypher", query, "--param", f"name={name}", "--json")
    finally:
        graph("MATCH (n:Note {test: $name}) DETACH DELETE n", name=name)
    cites = [second, "CITES", first, {"after": ["P1D"]}]
    path = [first, cites, second]
    assert json.loads(printed.out) == [{"a": first, "raw": "00ff", "r": cites, "p": path}]


def test_a_table_hides_neither_a_small_number_nor_a_null_in_a_list(cli):
    printed = cli("cypher", "RETURN 1e-9 AS a, [1, null] AS b, ['x', 'y'] AS c")
    assert printed.out.splitlines()[1].split("  ") == ["1.000000e-09", "[1, null]", "x, y"]


def test_redirected_output_is_utf8_whatever_the_system_prefers(server_settings):
    def run(*arguments):
        variables = os.environ | server_settings | {"PYTHONIOENCODING": "cp1252"}
        command = [sys.executable, "-m", "fcagraph", *arguments]
        return subprocess.run(command, env=variables, capture_output=True)

    printed = run("cypher", "RETURN '東京' AS café", "--csv")
    assert printed.stdout == "café\n東京\n".encode()
    assert "'東京'".encode() in run("info", "東京").stderr


def test_line_ends_in_a_csv_cell_stay_as_they_are(cli, monkeypatch):
    as_on_windows = io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\r\n")
    monkeypatch.setattr(sys, "stdout", as_on_windows)
    cli("cypher", r"RETURN 'a\nb' AS lf, 'a\rb' AS cr, 'a\r\n' AS both", "--csv")
    assert as_on_windows.buffer.getvalue() == b'lf,cr,both\n"a\nb","a\rb","a\r\n"\n'


@pytest.fixture
def windows(tmp_path, monkeypatch):
    """Typer takes this for Windows. The home folder and the current one hold animals.csv."""
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    shutil.copy(ANIMALS, tmp_path)


def test_names_and_cypher_are_not_expanded_on_windows(cli, name, windows):
    cli("load", "animals.csv", "--name", name)
    names = ["*", "~", "$HOME", "%USERPROFILE%"]
    cli("add", name, "otter", *names)
    query = "MATCH (a:FormalAttribute {latticeKey: $key}) RETURN a.name AS HOME, $HOME AS given"
    rows = json.loads(cli("cypher", query, "--lattice", name, "--param", "HOME=1", "--json").out)
    assert {row["HOME"] for row in rows} > set(names)


def test_every_path_may_start_with_a_tilde(cli, name, windows, server_settings, tmp_path):
    (tmp_path / "a.env").write_text("".join(f"{k}={v}\n" for k, v in server_settings.items()))
    cli("load", "~/animals.csv", "--name", name, "--env-file", "~/a.env")
    cli("export", name, "~/animals.cxt")
    cli("queries", "--export", "~/queries")
    cli("queries", "--export", "~no such user")
    made = {"animals.cxt", "queries", "~no such user"}
    assert {path.name for path in tmp_path.iterdir()} >= made
