"""The fewest concepts that cover all the crosses, with a proof. Start reading at `mining.py`."""
