"""From text to words, and from words to the terms that are searched."""
