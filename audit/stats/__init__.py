"""Samples, intervals and tests, over plain arrays."""
