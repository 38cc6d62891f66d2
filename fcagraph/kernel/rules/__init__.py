"""Rules that lead to one target, and their significance."""
