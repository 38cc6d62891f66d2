"""The data structures that the algorithms share."""
