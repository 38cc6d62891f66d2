"""Tables and fields fit their width, and account for everything that they leave out."""

import re

import pytest
from rich.cells import cell_len

from fcagraph.cli.tables import FirstNames, Page

ID = "4562476415186742149"
NAMES = [f"p{n}" for n in range(1500)]


@pytest.mark.parametrize("width", [30, 41, 60, 80, 200])
@pytest.mark.parametrize("whole", [False, True])
def test_a_row_fits_and_every_name_is_shown_or_counted(width, whole):
    page = Page(whole, width)
    row = {"name": "東" * 90, "support": 1_234_567_890_123, "intent": NAMES, "id": ID}
    lines = list(page.table([row]))
    assert max(map(cell_len, lines)) <= width
    text = " ".join(lines)
    assert ID in text and "1,234,567,890,123" in text and text.count("東") == 90
    shown = re.findall(r"\bp\d+", text)
    left_out = re.findall(r"\b1,[1-4]\d\d(?!,)", text)
    assert shown == NAMES[: len(shown)]
    assert len(shown) + sum(int(it.replace(",", "")) for it in left_out) == len(NAMES)
    assert page.shortened == (not whole)


def test_an_id_is_whole_even_if_the_terminal_is_narrower():
    assert list(Page(width=5).table([{"id": ID}])) == [f"id  {ID}"]


def test_names_that_were_not_fetched_are_counted():
    assert list(Page().fields({"extent": FirstNames(["a", "b"], 9)})) == ["extent  a, b and 7 more"]


def test_a_long_text_is_shortened_between_words():
    text = " ".join(Page(width=80).fields({"ids": " ".join([ID] * 100)}))
    assert set(re.findall(r"\d{4,}", text)) == {ID} and text.count(ID) == 50
    assert " ".join(text.split()).endswith("… and 1,000 more characters")


def test_the_width_comes_from_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "57")
    assert Page().width == 57
