"""Corrects a text by the collection's words, a model of mistakes, and the concepts around them."""
