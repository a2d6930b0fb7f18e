"""Classifiers that are trained on labelled texts and kept in the store."""
