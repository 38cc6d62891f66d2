"""The bare cross table, the settings of its lattice, and the difference between two tables."""
