"""Small things that every layer shares."""
