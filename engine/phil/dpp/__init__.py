"""Determinantal point processes, on NumPy arrays."""
