"""The two halves of an edit: finding what changes, and writing that into a diagram."""
