"""What people do with concepts: list, draw, generate, compare and cluster."""
