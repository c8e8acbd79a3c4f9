"""Runs' scores, before and after, and against each other."""
