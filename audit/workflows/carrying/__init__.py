"""Carrying labels to other chunks by their text."""
