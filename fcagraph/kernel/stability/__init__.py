"""The stability index of every concept."""
