"""Attenuation: forget the least coupled attribute, update the tree in place, and repeat."""

from fcagraph.attenuation.steps import Attenuation, Step, Stop

__all__ = ["Attenuation", "Step", "Stop"]
