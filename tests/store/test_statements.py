"""Each file in cypher/ that the code runs has one typed function, which agrees with it."""

import ast
import importlib
import inspect
import re
from collections import Counter

import pytest
from paths import ROOT

from fcagraph.store.cypher_files import source
from fcagraph.store.statements import schema

FILES = {f"{it.parent.name}/{it.stem}" for it in ROOT.glob("cypher/*/*.cypher")}
# The server's layer lies below the store, and reads its queries by itself.
PATHS = sorted(it for it in FILES if not it.startswith("server/"))


def snake(name):
    return re.sub("[A-Z]", lambda it: f"_{it[0].lower()}", name)


def paths_in(node):
    return [it.value for it in ast.walk(node) if isinstance(it, ast.Constant) and it.value in PATHS]


def find_functions():
    """Yield each query's path, the function that runs it, and that function's call of it."""
    for file in ROOT.glob("fcagraph/store/statements/[a-z]*.py"):
        module = importlib.import_module(f"fcagraph.store.statements.{file.stem}")
        for node in ast.parse(file.read_text("utf-8")).body:
            for path in paths_in(node):
                *_, call = (it for it in ast.walk(node) if type(it) is ast.Call and paths_in(it))
                yield path, getattr(module, node.name), call


FUNCTIONS = sorted(find_functions(), key=lambda it: it[0])


def test_every_file_has_one_function_unless_only_users_run_it():
    counts = Counter(path for path, _, _ in FUNCTIONS)
    assert set(counts.values()) == {1}
    assert set(PATHS) - set(counts) == {"analyst/expectations", "analyst/paths", "analyst/roles"}


def test_every_function_takes_and_sends_the_parameters_of_its_file():
    for path, function, call in FUNCTIONS:
        used = set(re.findall(r"\$(\w+)", re.sub("//.*", "", source(path))))
        assert function.__name__ == path.partition("/")[2]
        assert set(inspect.signature(function).parameters) == {"runner", *map(snake, used)}, path
        assert {it.arg: it.value.id for it in call.keywords} == {it: snake(it) for it in used}, path


def columns_of(path):
    text, nested = re.sub("//.*", "", source(path)), True
    while nested:
        text, nested = re.subn(r"[(\[{][^()\[\]{}]*[)\]}]", "", text)
    returned = re.split("ORDER BY|LIMIT", text.rpartition("RETURN")[2])[0]
    return [column.split()[-1] for column in returned.split(",")]


def test_the_fields_of_each_result_are_the_columns_of_its_file():
    for path, function, call in FUNCTIONS:
        if make := function.__globals__.get(ast.unparse(call.args[0])):
            assert list(map(snake, columns_of(path))) == list(inspect.signature(make).parameters)


def test_every_index_is_listed_under_its_own_name():
    assert len(schema.INDEXES) == sum(path.startswith("schema/") for path in PATHS)
    for name, create in schema.INDEXES.items():
        assert f" {name} IF NOT EXISTS" in source(f"schema/{create.__name__}")


@pytest.mark.parametrize("path", sorted(FILES))
def test_a_query_opens_with_its_purpose_parameters_and_result(path):
    assert re.match(r"// Purpose: .*\n// Parameters: .*\n// Result: ", source(path), re.DOTALL)
