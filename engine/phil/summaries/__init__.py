"""Extractive summaries: whole sentences, chosen by a DPP within a budget."""
