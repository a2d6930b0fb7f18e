"""Keeps the derived files in step with the store, through reads and writes."""
