"""Checking answers, and people's verdicts on them."""
