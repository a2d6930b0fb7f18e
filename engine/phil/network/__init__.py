"""The noisy-or network: mathematics on arrays, with no SQL, files or printing."""
