"""Reads texts that are only learned from, and so need no ids."""
