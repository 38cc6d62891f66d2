"""Conceptual scaling, which turns the values of a column into attributes."""
