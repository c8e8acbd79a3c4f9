"""Retrieval metrics over NumPy arrays, for all queries at once."""
