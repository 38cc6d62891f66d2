"""The public classes. They check what users give, and call the layers below.

They import the heavier layers inside their methods, so that a call pays only for what it uses.
Reading a stored lattice, for one, needs no Numba.
"""
