"""Numba over integers and bits. Names stay outside."""
